package dev.larder.cache.internal.support;

import dev.larder.cache.CacheAside;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** A log message that every call might cause. It is a warning once in ten seconds, and a debug message in between. */
public final class Warning {

    /** The module's one logger. */
    public static final Logger LOG = LoggerFactory.getLogger(CacheAside.class);

    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final String format;
    private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());

    /** Takes an SLF4J format. */
    public Warning(String format) {
        this.format = format;
    }

    /** Logs the message. A last argument that the format does not use may be a throwable. */
    public void log(@Nullable Object... arguments) {
        long now = System.nanoTime();
        long until = quietUntil.get();
        boolean due = now - until >= 0 && quietUntil.compareAndSet(until, now + QUIET_NANOS);
        LOG.atLevel(due ? Level.WARN : Level.DEBUG).log(format, arguments);
    }
}
