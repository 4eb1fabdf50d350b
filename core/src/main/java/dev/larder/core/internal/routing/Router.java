package dev.larder.core.internal.routing;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.internal.node.Call;
import dev.larder.core.internal.node.Mode;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.wire.Transport;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Topology;
import java.time.Duration;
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
        Call call = new Call(List.of(task.operation), task.mode, deadline, task.blockNanos);
        node.run(call, crowded);
        return referee.judge(task, node, call, 0, call.answered());
    }

    /** Makes one round trip to each node, and returns the tasks to try again, in their order. */
    private List<Task> attempt(List<Task> tasks, Deadline deadline, boolean crowded, boolean ordered, boolean retry) {
        Round round = new Round(tasks, this::nodeFor, referee, ordered);
        round.send(deadline, crowded, retry);
        if (!round.awaitUntil(new Deadline(deadline.nanoTime() - deadline.remainingNanos() / 4 * 3))) {
            retry(round.takeRetries(), deadline, crowded, ordered); // A slow node must not use up the others' time.
            round.awaitRest();
        }
        return round.takeRetries();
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
}
