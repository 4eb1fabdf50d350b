package dev.larder.inventory.internal.link;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.Script;
import dev.larder.core.spi.Deadline;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Repeats attempts, on the caller's thread, until one is answered or the timeout is over.
 *
 * <p>An attempt gets half the timeout, so that a silent connection leaves time for another. Once one may have run, only
 * an answer can settle the call: every other ending is an {@link OutcomeUnknownException}.
 */
public final class Calls {

    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Link link;
    private final long timeoutNanos;
    private final LongAdder lostReplies = new LongAdder();
    private final LongAdder unknownOutcomes = new LongAdder();

    public Calls(Link link) {
        this.link = link;
        this.timeoutNanos = link.gateway().timeout().toNanos();
    }

    /** Runs a script whose answers need not wait for replicas. */
    public List<?> read(Script<?> script, Arguments arguments) {
        return repeat(null, deadline -> link.attempt(script, false, deadline, clock -> arguments));
    }

    /** Runs a script whose answers must survive a failover. */
    public List<?> write(Script<?> script, Arguments arguments) {
        return write(null, script, arguments);
    }

    /** As {@link #write(Script, Arguments)}, with the id that an unknown outcome is to carry. */
    public List<?> write(@Nullable String id, Script<?> script, Arguments arguments) {
        return repeat(id, deadline -> link.attempt(script, true, deadline, clock -> arguments));
    }

    public long lostReplies() {
        return lostReplies.sum();
    }

    public long unknownOutcomes() {
        return unknownOutcomes.sum();
    }

    <T> T repeat(@Nullable String id, Function<Deadline, @Nullable T> attempt) {
        long now = System.nanoTime();
        Deadline deadline = new Deadline(now + timeoutNanos);
        OutcomeUnknownException doubt = null;
        RuntimeException failure = null;
        long pause = 0;
        do {
            Deadline share = deadline.orEarlier(new Deadline(now + timeoutNanos / 2));
            try {
                T answer = attempt.apply(share);
                if (answer != null) {
                    return answer;
                }
            } catch (OutcomeUnknownException e) {
                lostReplies.increment();
                doubt = e;
                pause = pause(pause, deadline);
            } catch (RuntimeException e) {
                failure = e;
                if (!(e instanceof NotSentException) || (doubt == null && !share.hasPassed())) {
                    break;
                }
                pause = pause(pause, deadline);
            }
            now = System.nanoTime();
        } while (!deadline.hasPassed() && !Thread.currentThread().isInterrupted());
        if (doubt != null) {
            throw unknown(id, doubt, failure);
        }
        throw failure != null ? failure : link.notSent(whyNotServed());
    }

    private OutcomeUnknownException unknown(
            @Nullable String id, OutcomeUnknownException doubt, @Nullable RuntimeException later) {
        unknownOutcomes.increment();
        // A batch's callers share one failure, so each throws its own.
        String reason = later == null ? doubt.reason() : doubt.reason() + "; a retry failed: " + later.getMessage();
        OutcomeUnknownException own = new OutcomeUnknownException(doubt.node(), reason, later == null ? doubt : later);
        return id == null ? own : own.withOrderId(id);
    }

    private static String whyNotServed() {
        return Thread.currentThread().isInterrupted()
                ? "the caller was interrupted"
                : "its turn did not come in time; Redis is slow or away, or has many expired holds to release";
    }

    /** Sleeps, and returns how long to sleep next time. */
    private static long pause(long nanos, Deadline deadline) {
        LockSupport.parkNanos(Math.min(nanos, deadline.remainingNanos()));
        return Math.min(Math.max(2 * nanos, FIRST_PAUSE_NANOS), LONGEST_PAUSE_NANOS);
    }
}
