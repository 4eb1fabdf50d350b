package dev.larder.core.internal.routing;

import dev.larder.core.internal.node.Call;
import dev.larder.core.internal.node.Mode;
import dev.larder.core.internal.node.Operation;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.wire.BlockingTime;
import dev.larder.core.spi.Deadline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One attempt at many tasks: a round trip, or leg, to each of their nodes. Only the caller's thread touches it. */
final class Round {

    private final List<Task> tasks;
    private final Referee referee;
    private final boolean ordered;
    private final boolean[] again;
    private final List<Leg> legs = new ArrayList<>();

    /** In an {@code ordered} round a group's owner is looked up once, so that a move cannot part its tasks. */
    Round(List<Task> tasks, Function<Task, @Nullable ServerNode> nodeFor, Referee referee, boolean ordered) {
        this.tasks = tasks;
        this.referee = referee;
        this.ordered = ordered;
        this.again = new boolean[tasks.size()];
        Map<Integer, ServerNode> owners = new HashMap<>();
        for (int i = 0; i < again.length; i++) {
            Task task = tasks.get(i);
            ServerNode node = ordered && task.pinned == null && task.asked == null
                    ? ownerOf(task, owners, nodeFor)
                    : nodeFor.apply(task);
            if (node == null) {
                again[i] = true;
            } else {
                legTo(node).add(task, i);
            }
        }
    }

    /** A {@code retry} never takes a dead idle connection, of which there may be a pool full. */
    void send(Deadline deadline, boolean crowded, boolean retry) {
        for (Leg leg : legs) {
            leg.call = new Call(leg.operations, retry ? leg.mode.and(Mode.ONCE) : leg.mode, deadline, leg.blockNanos);
            if (legs.size() == 1) {
                leg.node.run(leg.call, crowded);
                judge(leg);
            } else {
                leg.node.start(leg.call);
            }
        }
    }

    /** Judges the legs that end by {@code until}, and returns whether all have ended. */
    boolean awaitUntil(Deadline until) {
        boolean all = true;
        for (Leg leg : legs) {
            if (leg.call != null && leg.node.awaitUntil(leg.call, until)) {
                judge(leg);
            }
            all &= leg.call == null;
        }
        return all;
    }

    /** Judges the other legs, which fail if they have not ended by their deadline. */
    void awaitRest() {
        for (Leg leg : legs) {
            if (leg.call != null) {
                leg.node.await(leg.call);
                judge(leg);
            }
        }
    }

    /** Returns the tasks that were found, since the last call, to need another attempt, in their order. */
    List<Task> takeRetries() {
        List<Task> retries = Retries.select(tasks, again, ordered);
        Arrays.fill(again, false);
        return retries;
    }

    private void judge(Leg leg) {
        Call call = Objects.requireNonNull(leg.call);
        leg.call = null;
        int answered = call.answered();
        for (int i = 0; i < leg.operations.size(); i++) {
            int position = leg.positions[i];
            again[position] = referee.judge(tasks.get(position), leg.node, call, i, answered);
        }
    }

    private static @Nullable ServerNode ownerOf(
            Task task, Map<Integer, ServerNode> owners, Function<Task, @Nullable ServerNode> nodeFor) {
        ServerNode owner = owners.get(task.group);
        if (owner == null && (owner = nodeFor.apply(task)) != null) {
            owners.put(task.group, owner);
        }
        return owner;
    }

    private Leg legTo(ServerNode node) {
        for (Leg leg : legs) {
            if (leg.node.equals(node)) {
                return leg;
            }
        }
        Leg leg = new Leg(node);
        legs.add(leg);
        return leg;
    }

    private static final class Leg {
        final ServerNode node;
        final List<Operation> operations = new ArrayList<>();
        int[] positions = new int[16];
        Mode mode = Mode.REPEATABLE;
        long blockNanos;

        /** Set from sending until judging. */
        @Nullable
        Call call;

        Leg(ServerNode node) {
            this.node = node;
        }

        void add(Task task, int position) {
            if (operations.size() == positions.length) {
                positions = Arrays.copyOf(positions, 4 * positions.length);
            }
            positions[operations.size()] = position;
            operations.add(task.nextOperation());
            mode = mode.and(task.mode);
            blockNanos = Math.min(BlockingTime.FOREVER, blockNanos + task.blockNanos);
        }
    }
}
