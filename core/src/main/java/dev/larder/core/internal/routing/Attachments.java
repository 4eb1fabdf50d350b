package dev.larder.core.internal.routing;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The objects that other modules keep for one client, one of each type. Thread-safe. */
final class Attachments implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(Attachments.class);

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<Class<?>, Object> byType = new LinkedHashMap<>();
    private boolean closed;

    /** The factory may ask for another type, which is then closed after this one. */
    <T> T get(Class<T> type, Supplier<T> factory) {
        lock.lock();
        try {
            Object attached = byType.get(type);
            if (attached == null) {
                if (closed) {
                    throw new IllegalStateException("This Redis client is closed");
                }
                attached = factory.get();
                byType.put(type, attached);
            }
            return type.cast(attached);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        List<Object> attached;
        lock.lock();
        try {
            attached = closed ? List.of() : new ArrayList<>(byType.values());
            closed = true;
        } finally {
            lock.unlock();
        }
        for (int i = attached.size() - 1; i >= 0; i--) {
            try {
                if (attached.get(i) instanceof AutoCloseable closeable) {
                    closeable.close();
                }
            } catch (Exception e) {
                log.warn("{} did not close cleanly", attached.get(i), e);
            }
        }
    }
}
