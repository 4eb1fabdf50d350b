package dev.larder.testkit.internal.waiting;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import redis.clients.jedis.exceptions.JedisException;

/** Waits with a limit that only a real failure reaches, even on a loaded machine. */
public final class Await {
    public static final Duration LIMIT = Duration.ofSeconds(45);

    private static final long LONGEST_PAUSE_MILLIS = 25;

    private Await() {}

    /** Polls the condition until it holds. A server that cannot answer counts as "not yet". */
    public static void until(String goal, BooleanSupplier condition) {
        long start = System.nanoTime();
        for (long pause = 1; ; pause = Math.min(pause + 1, LONGEST_PAUSE_MILLIS)) {
            JedisException failure = null;
            try {
                if (condition.getAsBoolean()) {
                    return;
                }
            } catch (JedisException e) {
                failure = e;
            }
            if (System.nanoTime() - start > LIMIT.toNanos()) {
                throw new IllegalStateException("Waited " + LIMIT.toSeconds() + " s in vain until " + goal, failure);
            }
            try {
                Thread.sleep(pause);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("Interrupted while waiting until " + goal, e);
            }
        }
    }

    /** Finishes a wait that cleaning up depends on, and keeps an interrupt for the caller. */
    public static void uninterruptibly(Blocking wait) {
        boolean interrupted = false;
        while (true) {
            try {
                wait.run();
                break;
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** A wait that can be repeated. */
    @FunctionalInterface
    public interface Blocking {
        void run() throws InterruptedException;
    }
}
