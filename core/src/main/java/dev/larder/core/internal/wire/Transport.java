package dev.larder.core.internal.wire;

import dev.larder.core.internal.config.Options;
import java.time.Duration;

/** What all the connections of one client share. */
public record Transport(Options options, Threads threads, Watchdog watchdog) implements AutoCloseable {

    /** Starts the watchdog. */
    public static Transport start(Options options) {
        Threads threads = new Threads();
        return new Transport(options, threads, new Watchdog(threads, options.timeout()));
    }

    public Duration timeout() {
        return options.timeout();
    }

    public boolean isClosed() {
        return watchdog.isClosed();
    }

    /** Closes every socket and ends every thread. */
    @Override
    public void close() {
        watchdog.close();
        threads.close();
    }
}
