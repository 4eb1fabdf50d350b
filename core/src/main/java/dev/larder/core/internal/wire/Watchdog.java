package dev.larder.core.internal.wire;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Closes sockets whose deadline has passed, which ends the read or write that is blocked on them, and rings other alarms.
 *
 * <p>Sockets have no write timeout, and their read timeout costs two more system calls a reply. So an I/O only stores
 * its deadline in the wire, and this one thread sleeps until the earliest that it has seen. It announces a late wake-up
 * before it looks at the wires: a deadline that is set meanwhile is either seen, or is earlier and wakes it again.
 */
public final class Watchdog implements AutoCloseable {

    /** Deadlines other than a socket's. */
    public interface Alarm {
        /** Acts on those that have passed, without blocking, and returns the nanoseconds until the next. */
        long ringIfDue(long now);
    }

    private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
    private final Set<Alarm> alarms = ConcurrentHashMap.newKeySet();
    private final long longestSleep;
    private volatile long wakeUp = System.nanoTime();
    private volatile @Nullable Thread thread;
    private volatile boolean closed;

    /** Starts a watchdog that an I/O with the usual {@code timeout} never needs to wake. */
    public Watchdog(Threads threads, Duration timeout) {
        this.longestSleep =
                Math.max(timeout.toNanos() / 2, Duration.ofMillis(10).toNanos());
        threads.start("watchdog", this::run);
    }

    void watch(Wire wire) {
        wires.add(wire);
        if (closed) {
            wire.disconnect();
        }
    }

    void forget(Wire wire) {
        wires.remove(wire);
    }

    Iterable<Wire> wires() {
        return wires;
    }

    public void add(Alarm alarm) {
        alarms.add(alarm);
    }

    public void remove(Alarm alarm) {
        alarms.remove(alarm);
    }

    /** Says that a wire or an alarm has just been given this deadline. */
    public void expect(long deadline) {
        if (deadline - wakeUp < 0) {
            LockSupport.unpark(thread);
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Closes every socket, and any that is opened later. */
    @Override
    public void close() {
        closed = true;
        wires.forEach(Wire::disconnect);
        LockSupport.unpark(thread);
    }

    private void run() {
        thread = Thread.currentThread();
        while (!closed) {
            long now = System.nanoTime();
            long sleep = longestSleep;
            wakeUp = now + sleep;
            for (Wire wire : wires) {
                sleep = Math.min(sleep, wire.expireIfDue(now));
            }
            for (Alarm alarm : alarms) {
                sleep = Math.min(sleep, alarm.ringIfDue(now));
            }
            wakeUp = now + sleep;
            LockSupport.parkNanos(this, wakeUp - System.nanoTime());
        }
    }
}
