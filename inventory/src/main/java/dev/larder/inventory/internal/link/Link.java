package dev.larder.inventory.internal.link;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.Script;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Gateway;
import dev.larder.core.spi.Reply;
import dev.larder.core.spi.Request;
import dev.larder.inventory.InventoryHaltedException;
import dev.larder.inventory.InventorySettings;
import dev.larder.inventory.internal.link.Witness.Mark;
import dev.larder.inventory.internal.store.Layout;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes single attempts at script calls: the Java half of head.lua. Any thread may use it. The two volatile fields are
 * guesses that the script checks, so a race on them costs a round trip and nothing else.
 */
public final class Link {

    private static final int CALL_BYTES = 30;
    private static final byte[] HEAD_FIELD = {};

    private final Gateway gateway;
    private final String inventory;
    private final List<byte[]> keys;
    private final Witness witness;
    private final double retentionMillis;
    private final byte minReplicas;

    private volatile RedisClock clock = RedisClock.UNKNOWN;
    private volatile Waiting waiting = Waiting.NONE;

    /** How many replicas to WAIT for. A guess that is too high blocks the call, so any doubt resets it. */
    private record Waiting(int replicas, long topologyVersion) {
        static final Waiting NONE = new Waiting(0, 0);
    }

    private record Receipt(char status, double now, Mark position, int replicasNeeded) {
        static Receipt decode(byte[] bytes) {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            return new Receipt((char) in.get(), in.getDouble(), new Mark(in.getDouble(), in.getDouble()), in.get());
        }
    }

    public Link(Gateway gateway, String inventory, InventorySettings settings, Witness witness) {
        this.gateway = gateway;
        this.inventory = inventory;
        this.keys = Layout.keys(inventory);
        this.witness = witness;
        this.retentionMillis = (double)
                Math.max(settings.retention().toMillis(), gateway.timeout().toMillis());
        this.minReplicas = (byte) settings.minReplicas().orElse(-1);
    }

    Gateway gateway() {
        return gateway;
    }

    /**
     * Returns the script's answers, or null if it did nothing and is to be called again.
     *
     * @param durable whether the answers may have to wait for replicas
     * @param arguments runs just before the call is written, perhaps more than once and on another thread
     * @throws OutcomeUnknownException if the call may have had an effect; any other exception means that it had none
     */
    @Nullable
    List<?> attempt(Script<?> script, boolean durable, Deadline deadline, Function<RedisClock, Arguments> arguments) {
        long generation = witness.generation();
        List<Mark> marks = witness.marks();
        long topology = gateway.topologyVersion();
        Waiting guess = waiting;
        int replicas = durable && guess.topologyVersion() == topology ? guess.replicas() : 0;
        Request request = Request.of(script, keys, server -> {
            RedisClock last = clock;
            RedisClock known = last.server() == server.stamp() ? last : RedisClock.UNKNOWN;
            return encode(known.at(deadline), generation, replicas, marks, arguments.apply(known));
        });
        try {
            Reply reply = gateway.call(replicas == 0 ? request : request.thenWait(replicas, most(deadline)), deadline);
            if (reply.failure() != null || reply.replicas() < replicas) {
                waiting = Waiting.NONE;
            }
            List<?> values = (List<?>) Objects.requireNonNull(reply.value());
            Receipt receipt = Receipt.decode((byte[]) values.get(0));
            clock = new RedisClock(reply.server().stamp(), receipt.now(), System.nanoTime());
            if (receipt.status() == 'W' || receipt.replicasNeeded() < replicas) {
                waiting = new Waiting(receipt.replicasNeeded(), topology);
            }
            return isAnswer(receipt, reply.replicas(), marks) ? values.subList(1, values.size()) : null;
        } catch (OutcomeUnknownException e) {
            if (durable) {
                witness.abandon(generation);
            }
            throw e;
        }
    }

    /** Fences off every attempt that has begun. */
    void abandonAll() {
        witness.abandon(witness.generation());
    }

    NotSentException notSent(String reason) {
        return new NotSentException(node(), "inventory \"" + inventory + "\": " + reason, null);
    }

    OutcomeUnknownException unknown(String reason) {
        return new OutcomeUnknownException(node(), "inventory \"" + inventory + "\": " + reason, null);
    }

    private boolean isAnswer(Receipt receipt, long acknowledged, List<Mark> carried) {
        int needed = receipt.replicasNeeded();
        return switch (receipt.status()) {
            case '+', 'P' -> {
                boolean promised = receipt.status() == 'P';
                if (promised && acknowledged < needed) {
                    throw unknown("the primary has the change, but " + acknowledged + " of the " + needed
                            + " replicas needed acknowledged it in time");
                }
                if (promised || needed == 0) {
                    witness.acknowledge(carried, receipt.position());
                }
                yield true;
            }
            case 'A', 'W' -> false;
            case 'N' ->
                throw notSent("changes need " + needed + " attached replica(s), and the primary has fewer;"
                        + " attach one, or set min-replicas = 0 to sell without");
            case 'H' -> throw new InventoryHaltedException(inventory);
            case 'D' ->
                throw new IllegalStateException(
                        "Inventory \"" + inventory + "\" was deleted; open it again to start an empty one");
            default ->
                throw new IllegalStateException("Inventory \"" + inventory + "\" is stored in layout version " + needed
                        + ", and this Larder knows only version " + Layout.VERSION + "; upgrade Larder");
        };
    }

    private List<byte[]> encode(double lapses, long generation, int replicas, List<Mark> marks, Arguments arguments) {
        byte[] call = new byte[CALL_BYTES + marks.size() * 2 * Double.BYTES];
        ByteBuffer out = ByteBuffer.wrap(call)
                .putDouble(lapses)
                .putDouble((double) generation)
                .putDouble(retentionMillis)
                .put(minReplicas)
                .put((byte) replicas)
                .putShort((short) arguments.skus().size())
                .putShort((short) arguments.records().size());
        for (Mark mark : marks) {
            out.putDouble(mark.epoch()).putDouble(mark.sequence());
        }
        List<byte[]> all = new ArrayList<>(
                4 + arguments.skus().size() + arguments.records().size());
        all.add(call);
        all.add(HEAD_FIELD);
        all.addAll(arguments.skus());
        all.add(witness.fence());
        all.addAll(arguments.records());
        all.addAll(arguments.rest());
        return all;
    }

    /** Leaves time for Redis to notice that WAIT has timed out, which it checks ten times a second. */
    private static Duration most(Deadline deadline) {
        return Duration.ofMillis(Math.max(1, deadline.remainingNanos() * 3 / 4 / 1_000_000));
    }

    private String node() {
        try {
            return gateway.nodeOf(keys.get(0)).name();
        } catch (NotSentException e) {
            return e.node();
        }
    }
}
