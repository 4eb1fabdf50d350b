package dev.larder.sharding;

import dev.larder.core.RedisSettings;
import dev.larder.sharding.internal.rebalance.Job;
import dev.larder.sharding.internal.rebalance.Rebalance;
import dev.larder.sharding.internal.topology.ShardingSettings;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Moves keys from one layout to another while the application is stopped: to add, remove, replace or reweight shards,
 * or to change strategy. Immutable.
 *
 * <p>Keys keep their type, value and time to live. A key is deleted from its old shard only once the new one has it,
 * and a different value is never overwritten. If {@link #apply} is stopped at any point, clients of either layout are
 * refused until it has been run again to the end, or run with the layouts swapped to go back. It holds a few megabytes
 * of values in memory, or one key if that is larger.
 */
public final class Rebalancer {

    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);

    private final Job job;

    private Rebalancer(Job job) {
        this.job = job;
    }

    /**
     * How far {@link #apply} has come.
     *
     * @param moved the keys that this run has moved
     * @param total the keys that it set out to move; some may expire first
     */
    public record Progress(long moved, long total) {}

    /**
     * Returns a rebalancer from the settings that the application has now to those that it will have.
     *
     * @throws IllegalArgumentException if the topology of either is not {@code sharded}
     */
    public static Rebalancer between(RedisSettings from, RedisSettings to) {
        return new Rebalancer(new Job(
                new Job.Side(from, ShardingSettings.of(from)),
                new Job.Side(to, ShardingSettings.of(to)),
                DEFAULT_TIMEOUT,
                Set.of(),
                null));
    }

    /** Returns one that waits this long for a reply, in place of a minute. The settings' own timeout is not used. */
    public Rebalancer withTimeout(Duration timeout) {
        return new Rebalancer(new Job(job.from(), job.to(), timeout, job.bystanders(), job.byteKeys()));
    }

    /**
     * Returns one that lets these clients stay connected, such as a metrics agent. Each is a client name, a user or an
     * IP address as {@code CLIENT LIST} shows it. They must not write.
     */
    public Rebalancer ignoringClients(Collection<String> clients) {
        return new Rebalancer(new Job(job.from(), job.to(), job.timeout(), Set.copyOf(clients), job.byteKeys()));
    }

    /**
     * Returns one that knows which keys the application passes as {@code byte[]}, as Larder's cache does; it passes all
     * others as {@code String}s. A new layout with {@code key-tags} needs this, since it places a tagged key by how it
     * is passed, and the server does not know.
     */
    public Rebalancer withByteKeys(Predicate<String> isPassedAsBytes) {
        return new Rebalancer(new Job(job.from(), job.to(), job.timeout(), job.bystanders(), isPassedAsBytes));
    }

    /**
     * Scans every shard and says what {@link #apply} would do. It writes nothing, and the application may be running.
     *
     * @throws LayoutException if a shard has another layout on record than these two
     * @throws RebalanceException if a shard fails, or the thread is interrupted
     */
    public RebalancePlan plan() {
        return plan(stray -> {});
    }

    /** Does as {@link #plan()}, and hands every misplaced or conflicting key to {@code strays}. */
    public RebalancePlan plan(Consumer<StrayKey> strays) {
        return Rebalance.plan(job, strays);
    }

    /**
     * Makes a fresh plan and carries it out. When it returns, clients of the new layout are admitted, and those of the
     * old one are refused.
     *
     * @return the plan that it carried out
     * @throws LayoutException if a shard has another layout on record than these two
     * @throws RebalanceException if other clients are connected, the plan has obstacles, a shard fails, or the thread
     *     is interrupted
     */
    public RebalancePlan apply() {
        return apply(progress -> {});
    }

    /** Does as {@link #apply()}, and calls {@code progress} on this thread before the first key moves and as they do. */
    public RebalancePlan apply(Consumer<Progress> progress) {
        return Rebalance.apply(job, progress);
    }
}
