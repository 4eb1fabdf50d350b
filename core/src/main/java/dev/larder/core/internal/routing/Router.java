package dev.larder.core.internal.routing;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.internal.node.Call;
import dev.larder.core.internal.node.Mode;
import dev.larder.core.internal.node.Operation;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.wire.Transport;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes tasks to their nodes, again and again until each has ended or the deadline comes. It runs on the caller's
 * thread, and leaves each task's result in the task.
 */
final class Router {

    /** Retries that need no pause: enough for a dead idle connection, a redirection and a missing script. */
    private static final int IMMEDIATE_RETRIES = 3;

    private static final long FIRST_PAUSE = Duration.ofMillis(1).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofMillis(64).toNanos();

    private final Topology topology;
    private final Transport transport;
    private final Referee referee;
    private final int directCalls;
    private final AtomicInteger running = new AtomicInteger();

    Router(Topology topology, Transport transport) {
        this.topology = topology;
        this.transport = transport;
        this.referee = new Referee(topology);
        this.directCalls = transport.options().directCalls();
    }

    void run(Task task, Deadline deadline) {
        boolean crowded = enter(task.mode);
        try {
            if (attempt(task, deadline, crowded)) {
                retry(List.of(task), deadline, crowded, false);
            }
        } finally {
            leave(task.mode);
        }
        count(task);
    }

    /** Runs tasks on all their nodes at once. If they are {@code ordered}, no retry overtakes one on the same key. */
    void run(List<Task> tasks, Deadline deadline, boolean ordered) {
        if (tasks.size() == 1) {
            run(tasks.get(0), deadline);
            return;
        }
        boolean crowded = enter(Mode.ONCE);
        try {
            retry(attempt(tasks, deadline, crowded, ordered, false), deadline, crowded, ordered);
        } finally {
            leave(Mode.ONCE);
        }
        tasks.forEach(Router::count);
    }

    /** Returns the node that the task's next attempt goes to; or fails the task and returns null if none is known. */
    @Nullable
    ServerNode nodeFor(Task task) {
        if (task.pinned != null) {
            return task.pinned;
        }
        try {
            return task.asked != null ? task.asked : (ServerNode) topology.nodeOf(task.group);
        } catch (NotSentException unknown) {
            task.fail(unknown);
            return null;
        }
    }

    /** Returns whether enough calls are running to make the shared connections worth their hand-overs. */
    private boolean enter(Mode mode) {
        if (transport.isClosed()) {
            throw new IllegalStateException("This Redis client is closed");
        }
        return mode != Mode.BLOCKING && running.incrementAndGet() > directCalls;
    }

    private void leave(Mode mode) {
        if (mode != Mode.BLOCKING) {
            running.decrementAndGet();
        }
    }

    /** The first attempt of a lone task, which needs none of a round's lists. */
    private boolean attempt(Task task, Deadline deadline, boolean crowded) {
        ServerNode node = nodeFor(task);
        if (node == null) {
            return true;
        }
        Call call = new Call(List.of(task.operation), task.mode, deadline);
        node.run(call, crowded);
        return referee.judge(task, node, call, 0, call.answered());
    }

    /** Makes one round trip to each node, and returns the tasks to try again, in their order. */
    private List<Task> attempt(List<Task> tasks, Deadline deadline, boolean crowded, boolean ordered, boolean retry) {
        List<Leg> legs = new ArrayList<>();
        boolean[] again = new boolean[tasks.size()];
        for (int i = 0; i < again.length; i++) {
            ServerNode node = nodeFor(tasks.get(i));
            if (node == null) {
                again[i] = true;
            } else {
                legTo(node, legs).add(tasks.get(i), i);
            }
        }
        List<Call> calls = new ArrayList<>(legs.size());
        for (Leg leg : legs) {
            Call call = leg.toCall(deadline, retry);
            calls.add(call);
            if (legs.size() == 1) {
                leg.node.run(call, crowded);
            } else {
                leg.node.start(call);
            }
        }
        for (int l = 0; l < legs.size(); l++) {
            Leg leg = legs.get(l);
            Call call = calls.get(l);
            if (legs.size() > 1) {
                leg.node.await(call);
            }
            int answered = call.answered();
            for (int i = 0; i < leg.positions.size(); i++) {
                int position = leg.positions.get(i);
                again[position] = referee.judge(tasks.get(position), leg.node, call, i, answered);
            }
        }
        return Retries.select(tasks, again, ordered);
    }

    private void retry(List<Task> failed, Deadline deadline, boolean crowded, boolean ordered) {
        if (!failed.isEmpty() && failed.get(0).mode == Mode.BLOCKING && deadline.hasPassed()) {
            deadline = Deadline.after(transport.timeout()); // It spent its time waiting, as it was meant to.
        }
        List<Task> pending = failed;
        for (int retries = 0; !pending.isEmpty() && pause(retries, deadline); retries++) {
            for (Task task : pending) {
                if (task.node != null) {
                    task.node.counters().retries().increment();
                }
            }
            pending = attempt(pending, deadline, crowded, ordered, true);
        }
    }

    /** Returns false if it is too late for another attempt, whose reply would hardly come in time. */
    private boolean pause(int retries, Deadline deadline) {
        if (retries >= IMMEDIATE_RETRIES) {
            long longest = Math.min(LONGEST_PAUSE, FIRST_PAUSE << Math.min(retries - IMMEDIATE_RETRIES, 16));
            if (deadline.remainingNanos() < longest + longest / 2) {
                return false;
            }
            LockSupport.parkNanos(this, ThreadLocalRandom.current().nextLong(longest / 2, longest));
        }
        return !deadline.hasPassed() && !Thread.currentThread().isInterrupted() && !transport.isClosed();
    }

    private static void count(Task task) {
        if (task.node != null && task.failure() instanceof NotSentException) {
            task.node.counters().notSent().increment();
        } else if (task.node != null && task.failure() instanceof OutcomeUnknownException) {
            task.node.counters().outcomeUnknown().increment();
        }
    }

    private static Leg legTo(ServerNode node, List<Leg> legs) {
        for (Leg leg : legs) {
            if (leg.node.equals(node)) {
                return leg;
            }
        }
        Leg leg = new Leg(node);
        legs.add(leg);
        return leg;
    }

    /** The part of a round that goes to one node. */
    private static final class Leg {
        final ServerNode node;
        final List<Integer> positions = new ArrayList<>();
        private final List<Operation> operations = new ArrayList<>();
        private Mode mode = Mode.REPEATABLE;

        Leg(ServerNode node) {
            this.node = node;
        }

        void add(Task task, int position) {
            positions.add(position);
            operations.add(task.nextOperation());
            mode = mode.and(task.mode);
        }

        /** A retry never takes a dead idle connection, of which there may be a pool full. */
        Call toCall(Deadline deadline, boolean retry) {
            return new Call(operations, retry ? mode.and(Mode.ONCE) : mode, deadline);
        }
    }
}
