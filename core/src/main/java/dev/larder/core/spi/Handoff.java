package dev.larder.core.spi;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Work that one caller queues for another thread, and waits for. Subclasses hold the work and its result.
 *
 * <p>The worker {@link #claim}s it before acting, the caller {@link #withdraw}s it on giving up, and exactly one of the
 * two succeeds: so a caller always knows whether its work may have begun. What the worker writes before {@link #finish}
 * is visible to a caller for whom {@link #await} or {@link #isFinished} was true.
 */
public class Handoff {

    private static final int QUEUED = 0;
    private static final int CLAIMED = 1;
    private static final int WITHDRAWN = 2;
    private static final int FINISHED = 3;
    private static final VarHandle STATE = stateHandle();

    private volatile int state;
    private volatile @Nullable Thread parked;

    /** Makes work that is waiting to be claimed. */
    protected Handoff() {}

    /** Takes the work, unless it was withdrawn or taken before. */
    public final boolean claim() {
        return STATE.compareAndSet(this, QUEUED, CLAIMED);
    }

    /** Takes the work back, unless it was claimed. */
    public final boolean withdraw() {
        return STATE.compareAndSet(this, QUEUED, WITHDRAWN);
    }

    /** Publishes the result of claimed work and wakes the caller. */
    public final void finish() {
        state = FINISHED;
        wake();
    }

    /** Returns whether {@link #finish} was called. */
    public final boolean isFinished() {
        return state == FINISHED;
    }

    /** Waits for {@link #finish}. Returns false at the deadline or on an interrupt, whose flag stays set. */
    public final boolean await(Deadline deadline, Patience patience) {
        return await(deadline, patience, true);
    }

    /**
     * Like {@link #await(Deadline, Patience)}, but sets no timer, which costs a virtual thread a third of its call.
     * Somebody else must {@link #wake} the caller at the deadline.
     */
    public final boolean awaitWithoutTimer(Deadline deadline, Patience patience) {
        return await(deadline, patience, false);
    }

    /** Has a waiting caller look at its deadline. */
    public final void wake() {
        LockSupport.unpark(parked);
    }

    private boolean await(Deadline deadline, Patience patience, boolean timer) {
        if (patience.yieldUntil(this::isFinished)) {
            return true;
        }
        Thread caller = Thread.currentThread();
        parked = caller;
        while (!isFinished()) {
            long remaining = deadline.remainingNanos();
            if (remaining <= 0 || caller.isInterrupted()) {
                parked = null;
                return false;
            }
            if (timer) {
                LockSupport.parkNanos(this, remaining);
            } else {
                LockSupport.park(this);
            }
        }
        return true;
    }

    private static VarHandle stateHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(Handoff.class, "state", int.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
