package dev.larder.sharding.internal.rebalance;

import static dev.larder.sharding.internal.rebalance.Server.command;

import dev.larder.core.spi.Deadline;
import dev.larder.sharding.RebalanceException;
import dev.larder.sharding.RebalancePlan;
import dev.larder.sharding.Rebalancer.Progress;
import dev.larder.sharding.StrayKey;
import java.time.Duration;
import java.util.function.Consumer;
import redis.clients.jedis.Protocol.Command;

/**
 * The steps of a rebalance, on the caller's thread.
 *
 * <p>The servers are marked first and their clients listed after, so a client is either refused by the mark or seen in
 * the list. A client that checks no record, like {@code ShardedJedis}, is looked for every second and at the end.
 */
public final class Rebalance {

    private static final Duration HEARTBEAT = Duration.ofSeconds(1);

    private final Job job;
    private final Fleet fleet;
    private final Marks marks;
    private Deadline nextBeat = Deadline.after(HEARTBEAT);
    private long moved;

    private Rebalance(Job job, Fleet fleet) {
        this.job = job;
        this.fleet = fleet;
        this.marks = new Marks(fleet);
    }

    /** Surveys the servers. */
    public static RebalancePlan plan(Job job, Consumer<StrayKey> strays) {
        try (Fleet fleet = new Fleet(job)) {
            return new Rebalance(job, fleet).plan(strays);
        }
    }

    /** Surveys the servers, moves the keys, and returns the plan. */
    public static RebalancePlan apply(Job job, Consumer<Progress> progress) {
        try (Fleet fleet = new Fleet(job)) {
            return new Rebalance(job, fleet).apply(progress);
        }
    }

    private RebalancePlan plan(Consumer<StrayKey> strays) {
        Runnable ping = () -> fleet.servers().forEach(server -> server.call(command(Command.PING)));
        return new Survey(fleet, marks, strays).run(() -> beat(ping));
    }

    private RebalancePlan apply(Consumer<Progress> progress) {
        requireNoClients();
        RebalancePlan plan = new Survey(fleet, marks, stray -> {}).run(() -> beat(this::requireNoClients));
        if (!plan.obstacles().isEmpty()) {
            throw new RebalanceException(String.join("\n", plan.obstacles()));
        }
        unfinishedOnFailure(marks::prepare);
        try {
            requireNoClients();
        } catch (RebalanceException e) {
            unfinishedOnFailure(marks::undo);
            throw e;
        }
        unfinishedOnFailure(() -> {
            marks.begin();
            move(plan.keysToMove(), progress);
            requireNoClients();
            marks.settle();
        });
        return plan;
    }

    private void move(long total, Consumer<Progress> progress) {
        progress.accept(new Progress(0, total));
        Mover mover = new Mover(fleet, job.timeout(), keys -> {
            moved += keys;
            progress.accept(new Progress(moved, Math.max(moved, total)));
        });
        mover.run(() -> beat(this::requireNoClients));
    }

    private void requireNoClients() {
        fleet.servers().forEach(server -> OtherClients.requireNone(server, job.bystanders()));
    }

    /** Talks to every server now and then, which also keeps an idle timeout from closing a waiting connection. */
    private void beat(Runnable action) {
        if (Thread.currentThread().isInterrupted()) {
            throw new RebalanceException("The rebalance was interrupted.");
        }
        if (nextBeat.hasPassed()) {
            action.run();
            nextBeat = Deadline.after(HEARTBEAT);
        }
    }

    private static void unfinishedOnFailure(Runnable step) {
        try {
            step.run();
        } catch (RebalanceException e) {
            throw new RebalanceException(
                    e.getMessage() + "\nThe rebalance is unfinished, and clients are refused until it is run again to"
                            + " the end, or with the layouts swapped to go back.",
                    e);
        }
    }
}
