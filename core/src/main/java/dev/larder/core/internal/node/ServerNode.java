package dev.larder.core.internal.node;

import dev.larder.core.internal.wire.Endpoint;
import dev.larder.core.internal.wire.Fault;
import dev.larder.core.internal.wire.Fault.Kind;
import dev.larder.core.internal.wire.Transport;
import dev.larder.core.internal.wire.Wire;
import dev.larder.core.internal.wire.WirePool;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Line;
import dev.larder.core.spi.Node;
import dev.larder.core.spi.Patience;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * One server. It makes one attempt at a {@link Call} and leaves the result in it; it never retries and never throws.
 *
 * <p>A pooled connection on the caller's own thread has the least latency, since no other thread is woken. The shared
 * connection has the most throughput. Thread-safe.
 */
public final class ServerNode implements Node {

    private static final Duration FOREVER = Duration.ofDays(36_500);

    private final Endpoint endpoint;
    private final Transport transport;
    private final WirePool pool;
    private final SharedPipeline shared;
    private final Counters counters;
    private final Patience patience = new Patience();

    ServerNode(Endpoint endpoint, Counters counters) {
        this.endpoint = endpoint;
        this.transport = endpoint.transport();
        this.pool = new WirePool(endpoint, () -> {});
        this.shared = new SharedPipeline(endpoint);
        this.counters = counters;
    }

    @Override
    public String name() {
        return endpoint.name();
    }

    @Override
    public HostAndPort address() {
        return endpoint.address();
    }

    @Override
    public Line open(Deadline deadline) {
        return endpoint.openLine(deadline);
    }

    /** Runs the call and returns when it has ended. A client that is not {@code crowded} prefers the pool. */
    public void run(Call call, boolean crowded) {
        boolean mayShare = mayShare(call);
        if ((mayShare && crowded) || Thread.currentThread().isInterrupted() || !runPooled(call, !mayShare)) {
            start(call);
            await(call);
        }
    }

    /** Begins the call on another thread, so that the caller can begin more. It must then {@link #await} it. */
    public void start(Call call) {
        if (Thread.currentThread().isInterrupted()) {
            call.turnAway(Fault.interrupted());
            return;
        }
        if (mayShare(call)) {
            counters.shared().add(call.size());
            shared.submit(call);
            return;
        }
        FutureTask<@Nullable Void> worker = new FutureTask<>(() -> runClaimed(call), null);
        call.worker = worker;
        try {
            transport.threads().execute(worker);
        } catch (RejectedExecutionException e) {
            call.turnAway(Fault.closed());
        }
    }

    /** Returns whether a call that was started has ended by {@code until}, and leaves it running if not. */
    public boolean awaitUntil(Call call, Deadline until) {
        return call.await(until, patience);
    }

    /** Waits for a call that was started, and gives it up at its deadline or on an interrupt. */
    public void await(Call call) {
        SharedConnection connection = call.queuedOn;
        // A pooled call ends by its deadline on its own, and knows better what became of it.
        if (call.awaitWithoutTimer(connection == null ? Deadline.after(FOREVER) : call.deadline(), patience)) {
            return;
        }
        boolean interrupted = Thread.currentThread().isInterrupted();
        if (call.withdraw()) {
            call.fail(interrupted ? Fault.interrupted() : new Fault(Kind.UNSENT, "it did not take the call in time"));
        } else if (!call.isFinished()) {
            call.fail(new Fault(Kind.LOST, interrupted ? "the caller was interrupted" : "no reply came in time"));
        }
        if (call.worker != null) {
            call.worker.cancel(true); // Closes its connection, lest a BLPOP take an element that nobody gets.
        }
        if (connection != null && connection.isStalled()) {
            connection.retire();
        }
    }

    /** Runs a call on a wire that an earlier call kept. */
    public void runOn(Wire wire, Call call) {
        if (Thread.currentThread().isInterrupted()) {
            call.fail(Fault.interrupted());
        } else if (!wire.isReusable() || !wire.isQuiet()) {
            wire.disconnect();
            call.fail(new Fault(Kind.DELAYED, "the connection was lost"));
        } else {
            exchange(wire, call);
        }
    }

    public WirePool pool() {
        return pool;
    }

    public Counters counters() {
        return counters;
    }

    /** Returns how many calls are on the shared connection. */
    public int queued() {
        return shared.load();
    }

    /** Has the next calls connect afresh. */
    public void distrustConnections() {
        endpoint.distrustConnections();
    }

    /** Takes no more calls, but lets those that were sent have their replies. */
    void retire() {
        endpoint.retire();
        shared.retire();
        pool.close();
    }

    /** Ends every call. */
    void close() {
        retire();
        endpoint.disconnectAll();
    }

    @Override
    public String toString() {
        return name();
    }

    private boolean mayShare(Call call) {
        return transport.options().shared() && call.mode().mayShare();
    }

    private void runClaimed(Call call) {
        if (call.claim()) {
            try {
                runPooled(call, true);
            } finally {
                call.finish();
            }
        }
    }

    /** Returns false if the pool was exhausted and the call was not to {@code wait}. */
    private boolean runPooled(Call call, boolean wait) {
        boolean peek = call.mode() != Mode.REPEATABLE;
        Wire wire;
        try {
            if (call.mode() == Mode.BARE) {
                try (Wire bare = endpoint.openBare(call.deadline())) {
                    exchange(bare, call);
                }
                return true;
            }
            wire = wait ? pool.take(call.deadline(), peek) : pool.poll(call.deadline(), peek);
        } catch (Fault fault) {
            call.fail(fault);
            return true;
        }
        if (wire == null) {
            return false;
        }
        try {
            exchange(wire, call);
        } finally {
            if (call.mode() == Mode.KEPT && call.answered() == 1 && !(call.answer(0) instanceof JedisDataException)) {
                call.kept = wire;
            } else {
                pool.giveBack(wire, true, call.deadline());
            }
        }
        return true;
    }

    /** Leaves the wire clean or closed. */
    private void exchange(Wire wire, Call call) {
        long allowed = call.deadline().remainingNanos();
        if (allowed <= 0) {
            call.fail(new Fault(Kind.UNSENT, "no time was left to send it"));
            return;
        }
        counters.pooled().add(call.size());
        try {
            wire.arm(call.deadline());
            call.write(wire);
            wire.out().flush();
            wire.arm(call.replyDeadline());
            call.read(wire);
            wire.disarm();
        } catch (RuntimeException e) {
            call.fail(wire.lose(e));
            if (wire.hasExpired() && allowed >= transport.timeout().toNanos() / 2) {
                distrustConnections(); // What silenced this one, a firewall say, has likely silenced the idle ones.
            }
        } catch (Error e) {
            call.fail(wire.lose(e));
            throw e;
        }
    }
}
