package dev.larder.sharding.internal.layout;

import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Line;
import dev.larder.core.spi.Node;
import dev.larder.sharding.LayoutException;
import dev.larder.sharding.internal.layout.LayoutRecord.Role;
import dev.larder.sharding.internal.placement.Placement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Keyword;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Admits a new connection only if its shard has the client's layout on record. Usually that is one {@code GET}.
 *
 * <p>A shard without a record may be new, flushed or full of old data, and the client may be the one that is wrong. So
 * nothing is written until every shard that answers has been looked at: those with a record must agree, and a sample of
 * the keys of the others must lie right. Records are then written with {@code NX} in order of address, so that of two
 * clients that start together and disagree, the one that loses the first shard leaves the rest alone.
 *
 * <p>Any thread may call. The lock only saves each of a client's connections from making the same round.
 */
public final class LayoutCheck {

    private static final Logger LOG = LoggerFactory.getLogger(LayoutCheck.class);

    private static final int SAMPLE_KEYS = 900;
    private static final int SAMPLE_PAGES = 10;

    /** Once a record confirms the layout, a few strays must not lock the client out of a shard that lost its own. */
    private static final double STRAY_PERCENT = 5;

    private final Placement placement;
    private final List<Node> nodes;
    private final double maxMisplacedPercent;
    private final List<LayoutRecord> expected;
    private final List<Integer> byAddress;
    private final ReentrantLock adopting = new ReentrantLock();

    /** Makes the check, which looks at other shards through {@code nodes}; they must have no check themselves. */
    public LayoutCheck(Placement placement, List<Node> nodes, double maxMisplacedPercent) {
        this.placement = placement;
        this.nodes = nodes;
        this.maxMisplacedPercent = maxMisplacedPercent;
        this.expected = IntStream.range(0, nodes.size())
                .mapToObj(shard -> LayoutRecord.settled(Role.of(placement, shard)))
                .toList();
        this.byAddress = IntStream.range(0, nodes.size())
                .boxed()
                .sorted(Comparator.comparing(shard -> nodes.get(shard).address().toString()))
                .toList();
    }

    /**
     * Checks a new connection to a shard.
     *
     * @throws LayoutException if the client must not use it
     */
    public void verify(int shard, Line line, Deadline deadline) {
        Visit visit = new Visit(shard, command -> line.call(command, deadline));
        if (visit.hasRecord()) {
            return;
        }
        lock(deadline);
        try {
            if (!visit.hasRecord()) {
                new Adoption(visit, deadline).run();
            }
        } finally {
            adopting.unlock();
        }
    }

    private void lock(Deadline deadline) {
        try {
            if (adopting.tryLock(deadline.remainingNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new JedisConnectionException("gave up waiting for another connection to check the shards' layout");
    }

    /** One round of all the shards, on behalf of one that has no record. */
    private final class Adoption {

        private final Visit own;
        private final Deadline deadline;

        Adoption(Visit own, Deadline deadline) {
            this.own = own;
            this.deadline = deadline;
        }

        void run() {
            List<Sample> blank = new ArrayList<>();
            List<Integer> agreeing = new ArrayList<>();
            for (int shard : byAddress) {
                visit(shard, visit -> {
                    if (visit.hasRecord()) {
                        agreeing.add(shard);
                    } else {
                        blank.add(visit.sample());
                    }
                });
            }
            double allowed = agreeing.isEmpty() ? maxMisplacedPercent : Math.max(maxMisplacedPercent, STRAY_PERCENT);
            if (blank.stream().anyMatch(sample -> sample.misplaced.size() * 100.0 > allowed * sample.keys)) {
                throw misplaced(blank);
            }
            blank.forEach(sample -> visit(sample.shard, Visit::claim));
        }

        /** Another shard that fails is passed over, and checked when it is next used. */
        private void visit(int shard, Consumer<Visit> action) {
            if (shard == own.shard) {
                action.accept(own);
                return;
            }
            // Silent shards must leave time for the rest.
            Deadline share = Deadline.after(Duration.ofNanos(deadline.remainingNanos() / 3));
            try (Line line = nodes.get(shard).open(share)) {
                action.accept(new Visit(shard, command -> line.call(command, share)));
            } catch (JedisConnectionException | JedisDataException e) {
                LOG.debug("{} is left out of the layout check for now", describe(shard), e);
            }
        }
    }

    private record Sample(int shard, int keys, List<byte[]> misplaced) {}

    /** A connection to one shard. */
    private final class Visit {

        private final int shard;
        private final Function<CommandArguments, @Nullable Object> server;

        Visit(int shard, Function<CommandArguments, @Nullable Object> server) {
            this.shard = shard;
            this.server = server;
        }

        /** Returns whether the shard has the right record, and throws if it has a wrong one. */
        boolean hasRecord() {
            LayoutRecord found = LayoutRecord.read(server, describe(shard));
            if (found != null && !found.equals(expected.get(shard))) {
                throw disagreement(shard, found);
            }
            return found != null;
        }

        /** A scan goes in the order of the server's own random hash, so its first keys are a fair sample. */
        Sample sample() {
            KeyPage page = KeyPage.read(server, KeyPage.START);
            List<byte[]> keys = new ArrayList<>(page.keys());
            for (int pages = 1; pages < SAMPLE_PAGES && keys.size() < SAMPLE_KEYS && !page.isLast(); pages++) {
                page = KeyPage.read(server, page.cursor());
                keys.addAll(page.keys());
            }
            List<byte[]> misplaced = keys.stream()
                    .filter(key -> placement.shardOf(key) != shard && placement.shardOfText(key) != shard)
                    .toList();
            return new Sample(shard, keys.size(), misplaced);
        }

        void claim() {
            try {
                if (server.apply(expected.get(shard).store().add(Keyword.NX)) == null) {
                    hasRecord();
                }
            } catch (JedisDataException e) {
                // A full server or a read-only user. The layout was found right, so reads and deletes may go on.
                LOG.warn("{} did not store its layout record: {}", describe(shard), e.getMessage());
            }
        }
    }

    private LayoutException disagreement(int shard, LayoutRecord found) {
        Role wanted = expected.get(shard).role();
        String problem;
        if (found.next() != null) {
            problem = "is " + found + ". Wait for it to finish; if it was stopped, run it again.";
        } else if (!found.role().isMember()) {
            problem = "was removed by a rebalance to [" + found.role().layout()
                    + "]. Use the settings of that layout; to use this server for something else, flush it.";
        } else if (found.role().layout().equals(wanted.layout())) {
            problem = "is on record as shard " + found.role().shard() + ", not " + wanted.shard()
                    + ". Check the shards' order, addresses and databases: two are swapped, or are the same server.";
        } else {
            problem = "holds data laid out as [" + found.role().layout() + "], but the settings say ["
                    + wanted.layout() + "], so keys would seem to vanish. Restore the settings, or stop the"
                    + " application and move the keys with Rebalancer.";
        }
        return new LayoutException(describe(shard) + " " + problem);
    }

    private LayoutException misplaced(List<Sample> samples) {
        int keys = samples.stream().mapToInt(Sample::keys).sum();
        int misplaced = samples.stream().mapToInt(s -> s.misplaced.size()).sum();
        Sample worst = samples.stream()
                .max(Comparator.comparingInt(s -> s.misplaced.size()))
                .orElseThrow();
        return new LayoutException(String.format(
                Locale.ROOT,
                "%s holds keys that [%s] puts elsewhere, such as %s: %.1f%% of the keys sampled on shards without a"
                        + " layout record (%d of %d) are misplaced. Set the strategy, names, order and weights that"
                        + " wrote the data, or move the keys with Rebalancer. For known strays, raise"
                        + " sharding.max-misplaced-percent.",
                describe(worst.shard),
                placement.layout(),
                KeyText.quote(worst.misplaced.get(0)),
                100.0 * misplaced / keys,
                misplaced,
                keys));
    }

    private String describe(int shard) {
        return "Shard " + nodes.get(shard).name() + " at " + nodes.get(shard).address();
    }
}
