package dev.larder.cache.internal.support;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/** Background work that is repeated, with a pause before each round, and has a thread only while there is any. */
public final class Chore {

    private final Executor executor;
    private final Duration pause;
    private final BooleanSupplier hasWork;
    private final Runnable round;
    private final AtomicBoolean running = new AtomicBoolean();
    private final Warning failed = new Warning("Background work of a cache failed, and will be tried again");

    public Chore(Executor executor, Duration pause, BooleanSupplier hasWork, Runnable round) {
        this.executor = executor;
        this.pause = pause;
        this.hasWork = hasWork;
        this.round = round;
    }

    /** Runs {@code task} on one of a client's threads. Returns false if the client is closed. */
    public static boolean start(Executor executor, Runnable task) {
        try {
            executor.execute(task);
            return true;
        } catch (RejectedExecutionException closed) {
            return false;
        }
    }

    /** Sleeps. Returns false, with the flag still set, if the thread is interrupted. */
    public static boolean sleep(Duration duration) {
        try {
            TimeUnit.NANOSECONDS.sleep(duration.toNanos());
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Call after adding work. */
    public void wake() {
        if (!running.get() && running.compareAndSet(false, true)) {
            start(executor, this::run);
        }
    }

    private void run() {
        try {
            while (sleep(pause) && hasWork.getAsBoolean()) {
                round.run();
            }
        } catch (RuntimeException e) {
            if (!Thread.currentThread().isInterrupted()) {
                failed.log(e);
            }
        } finally {
            running.set(false);
        }
        if (hasWork.getAsBoolean()) {
            wake();
        }
    }
}
