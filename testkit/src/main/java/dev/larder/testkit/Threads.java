package dev.larder.testkit;

import java.util.Optional;
import java.util.concurrent.ThreadFactory;

/** Thread factories for tests that are compiled for Java 17 and also run on newer JDKs. */
public final class Threads {
    private static final int FIRST_JDK_WITH_VIRTUAL_THREADS = 21;

    private Threads() {}

    /** Makes daemon platform threads. */
    public static ThreadFactory platform() {
        return task -> {
            Thread thread = new Thread(task);
            thread.setName("testkit-" + thread.getName());
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Makes virtual threads; empty if this JDK has none. */
    public static Optional<ThreadFactory> virtual() {
        if (Runtime.version().feature() < FIRST_JDK_WITH_VIRTUAL_THREADS) {
            return Optional.empty();
        }
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return Optional.of((ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JDK should have virtual threads", e);
        }
    }

    /** Makes virtual threads if this JDK has them, and platform threads if not. */
    public static ThreadFactory virtualIfAvailable() {
        return virtual().orElseGet(Threads::platform);
    }
}
