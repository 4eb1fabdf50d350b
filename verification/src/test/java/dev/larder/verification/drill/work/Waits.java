package dev.larder.verification.drill.work;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ConditionTimeoutException;
import redis.clients.jedis.exceptions.JedisException;

/** Waits that start no thread. A failure of Redis counts as "not yet". */
public final class Waits {

    private static final Duration LIMIT = Duration.ofSeconds(45);

    private Waits() {}

    public static void until(Callable<Boolean> condition) {
        upTo(LIMIT).until(condition);
    }

    /** Returns whether the condition came true in time. */
    public static boolean within(Duration limit, Callable<Boolean> condition) {
        try {
            upTo(limit).until(condition);
            return true;
        } catch (ConditionTimeoutException e) {
            return false;
        }
    }

    static <T> T despiteFaults(Callable<T> step) {
        return upTo(LIMIT).until(step, result -> true);
    }

    private static ConditionFactory upTo(Duration limit) {
        return Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreExceptionsInstanceOf(JedisException.class)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(limit);
    }

    /** Lets a fault last. */
    public static void sleep(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The drill was interrupted", e);
        }
    }
}
