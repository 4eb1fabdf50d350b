package dev.larder.core.internal.node;

import dev.larder.core.internal.wire.Endpoint;
import dev.larder.core.internal.wire.Fault;
import dev.larder.core.internal.wire.Fault.Kind;
import dev.larder.core.internal.wire.Transport;
import dev.larder.core.internal.wire.Watchdog;
import dev.larder.core.internal.wire.Wire;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Patience;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * One full-duplex connection that many callers share, so that their commands share system calls.
 *
 * <p>Callers add to {@code queued} and wait; they never touch the socket, so an interrupt cannot close it. The writer
 * thread connects, moves calls to {@code inFlight}, writes them, and flushes when it runs out. The reader thread reads
 * the replies of the oldest call in flight, whether or not its caller still waits, so replies cannot shift. The
 * watchdog wakes the callers whose deadline has passed.
 *
 * <p>A connection is never repaired, only retired: it takes no more calls, turns the queued ones back to be sent on its
 * successor, and stays open until the calls in flight have their replies or have all timed out.
 */
final class SharedConnection implements Watchdog.Alarm {

    /** Looking at every call for every deadline would take quadratic time when a server freezes. */
    private static final long LEAST_NANOS_BETWEEN_ALARMS = 2_000_000;

    private final Transport transport;
    private final Wire wire;
    private final AtomicInteger load;
    private final Patience patience = new Patience();
    private final Queue<Call> queued = new ConcurrentLinkedQueue<>();
    private final Queue<Call> inFlight = new ConcurrentLinkedQueue<>();

    private volatile @Nullable Thread writer;
    private volatile boolean writerIsIdle;
    private volatile boolean writerIsDone;

    /** The latest deadline of any call written; the writer's field. */
    private long lastDeadline = System.nanoTime();

    /** Once set, why queued calls are turned away. */
    private volatile @Nullable Fault retirement;

    /** Once set, the reader has stopped, and this is why calls in flight get no reply. */
    private volatile @Nullable Fault loss;

    /** Makes a connection that takes one off {@code load} for each call that leaves it. */
    SharedConnection(Endpoint endpoint, AtomicInteger load) {
        this.transport = endpoint.transport();
        this.wire = new Wire(endpoint);
        this.load = load;
    }

    void start() {
        transport.watchdog().add(this);
        try {
            transport.threads().start("writer " + wire.endpoint().name(), this::runWriter);
        } catch (RejectedExecutionException e) {
            retire(Fault.closed());
        }
    }

    boolean takesCalls() {
        return retirement == null && (!wire.isOpen() || wire.isReusable());
    }

    void submit(Call call) {
        queued.add(call);
        transport.watchdog().expect(call.deadline().nanoTime());
        if (retirement != null) {
            turnAwayQueued();
        } else if (writerIsIdle) {
            writerIsIdle = false;
            LockSupport.unpark(writer);
        }
    }

    /** Returns whether a call has waited suspiciously long for its reply. */
    boolean isStalled() {
        Call oldest = inFlight.peek();
        return oldest != null
                && System.nanoTime() - oldest.writtenAt >= transport.timeout().toNanos() / 2;
    }

    @Override
    public long ringIfDue(long now) {
        if (writerIsDone && inFlight.isEmpty()) {
            transport.watchdog().remove(this);
        }
        long next = Long.MAX_VALUE;
        for (Queue<Call> calls : List.of(queued, inFlight)) {
            for (Call call : calls) {
                long remaining = call.deadline().nanoTime() - now;
                if (remaining <= 0) {
                    call.wake();
                } else {
                    next = Math.min(next, remaining);
                }
            }
        }
        return Math.max(next, LEAST_NANOS_BETWEEN_ALARMS);
    }

    void retire() {
        if (retirement == null) {
            retire(new Fault(Kind.DELAYED, "its connection was being replaced"));
        }
    }

    private void retire(Fault why) {
        retirement = why;
        turnAwayQueued();
        if (wire.isOpen() && !writerIsDone) {
            wire.arm(Deadline.after(transport.timeout())); // The writer may be stuck on a full socket buffer.
        }
        LockSupport.unpark(writer);
    }

    private void runWriter() {
        writer = Thread.currentThread();
        try {
            wire.open(Deadline.after(transport.timeout()));
            transport.threads().start("reader " + wire.endpoint().name(), this::runReader);
            while (retirement == null && !transport.isClosed()) {
                writeQueued();
                awaitCalls();
            }
        } catch (Fault cannotOpen) {
            retire(cannotOpen);
        } catch (RuntimeException | Error e) {
            wire.disconnect();
        } finally {
            retire();
            writerIsDone = true;
            wire.arm(new Deadline(lastDeadline));
            closeIfDrained();
            failInFlight();
        }
    }

    private void writeQueued() {
        Call call;
        while (retirement == null && (call = queued.poll()) != null) {
            long now = System.nanoTime();
            long deadline = call.deadline().nanoTime();
            if (deadline - now <= 0 || !call.claim()) {
                load.decrementAndGet();
                call.wake(); // Its caller has withdrawn it, or will now.
                continue;
            }
            if (deadline - lastDeadline > 0) {
                lastDeadline = deadline;
            }
            call.writtenAt = now;
            inFlight.add(call);
            transport.watchdog().expect(deadline); // It may have looked while the call was in neither queue.
            call.write(wire);
        }
        wire.out().flush();
    }

    /** A parked writer is woken by the first call and sends it alone; one that yields finds many. */
    private void awaitCalls() {
        if (patience.yieldUntil(() -> !queued.isEmpty())) {
            return;
        }
        writerIsIdle = true;
        if (queued.isEmpty() && retirement == null) {
            LockSupport.park(this);
        }
        writerIsIdle = false;
    }

    private void runReader() {
        try {
            while (true) {
                wire.awaitReply();
                Call call = inFlight.peek();
                if (call == null) {
                    Object unasked = wire.read();
                    throw unasked instanceof JedisDataException error
                            ? error
                            : new IllegalStateException("a reply came that nobody asked for");
                }
                call.read(wire);
                inFlight.poll();
                load.decrementAndGet();
                call.finish();
                closeIfDrained();
            }
        } catch (RuntimeException | Error e) {
            loss = wire.lose(e);
        } finally {
            retire();
            failInFlight();
        }
    }

    private void closeIfDrained() {
        if (writerIsDone && inFlight.isEmpty()) {
            wire.disconnect();
        }
    }

    /** Both threads call this as they end, since the writer may add a call after the reader has gone. */
    private void failInFlight() {
        Fault cause = loss;
        Call call;
        while (cause != null && (call = inFlight.poll()) != null) {
            load.decrementAndGet();
            call.fail(cause);
            call.finish();
        }
    }

    private void turnAwayQueued() {
        Fault cause = retirement;
        Call call;
        while (cause != null && (call = queued.poll()) != null) {
            load.decrementAndGet();
            call.turnAway(cause);
        }
    }
}
