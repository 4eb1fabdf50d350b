package dev.larder.core.internal.wire;

import dev.larder.core.internal.wire.Fault.Kind;
import dev.larder.core.spi.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.ConnectionPoolConfig;

/**
 * The pool of one server.
 *
 * <p>The pool itself does no I/O on a caller's thread: it makes wires that are not yet connected, and the borrower
 * connects and tests them within its own deadline. So handing back a broken wire never blocks or throws. A node {@link
 * #take}s bare wires; whoever comes through Jedis's methods gets a {@link Loan}.
 */
public final class WirePool extends ConnectionPool {

    private static final Logger log = LoggerFactory.getLogger(WirePool.class);

    private final Endpoint endpoint;
    private final ConnectionPoolConfig config;
    private final Runnable afterClose;

    public WirePool(Endpoint endpoint, Runnable afterClose) {
        super(new Wires(endpoint), withoutTests(endpoint.transport().options().pool()));
        this.endpoint = endpoint;
        this.config = endpoint.transport().options().pool();
        this.afterClose = afterClose;
    }

    /**
     * Returns an open wire, waiting for one if all are in use.
     *
     * @param peek whether to make sure that the server has not hung up, as a command that is not resent needs
     * @throws Fault which is never {@code LOST}
     */
    public Wire take(Deadline deadline, boolean peek) {
        return take(config.getMaxWaitDuration(), deadline, peek);
    }

    /** Like {@link #take}, but returns null rather than wait. */
    public @Nullable Wire poll(Deadline deadline, boolean peek) {
        while (true) {
            Wire wire = borrowWithin(Duration.ZERO);
            if (wire == null || prepare(wire, deadline, peek)) {
                return wire;
            }
        }
    }

    /** Takes a wire back. It is kept only if it is {@code clean}, with no reply due and no state left behind. */
    public void giveBack(Wire wire, boolean clean, Deadline deadline) {
        if (clean && wire.isReusable() && (!config.getTestOnReturn() || wire.passesTest(deadline))) {
            super.returnObject(wire);
            return;
        }
        wire.disconnect();
        try {
            super.invalidateObject(wire, DestroyMode.NORMAL);
        } catch (Exception e) {
            log.debug("The pool of {} did not replace a connection", endpoint.name(), e);
        }
    }

    @Override
    public Connection getResource() {
        return borrowObject(config.getMaxWaitDuration());
    }

    @Override
    public Connection borrowObject(Duration maxWait) {
        try {
            return new Loan(this, take(maxWait, newDeadline(), true));
        } catch (Fault fault) {
            throw fault.toException(endpoint.name());
        }
    }

    @Override
    public void returnObject(Connection loan) {
        loan.close();
    }

    @Override
    public void returnResource(@Nullable Connection loan) {
        if (loan != null) {
            loan.close();
        }
    }

    @Override
    public void returnBrokenResource(@Nullable Connection loan) {
        if (loan != null) {
            loan.setBroken();
            loan.close();
        }
    }

    @Override
    public void invalidateObject(Connection loan, DestroyMode mode) {
        returnBrokenResource(loan);
    }

    /** The idle check, on commons-pool2's timer thread. */
    @Override
    public void evict() throws Exception {
        super.evict();
        warmUp(config.getMinIdle());
    }

    /** Has {@code count} open connections idle, if the server allows; returns why not, if it does not. */
    public @Nullable Fault warmUp(int count) {
        List<Wire> wires = new ArrayList<>();
        try {
            Wire wire;
            while (wires.size() < count && (wire = poll(newDeadline(), false)) != null) {
                wires.add(wire);
            }
            return null;
        } catch (Fault fault) {
            return fault;
        } finally {
            wires.forEach(wire -> giveBack(wire, true, newDeadline()));
        }
    }

    /** commons-pool2 swallows an interrupt as it stops its timer. */
    @Override
    public void destroy() {
        boolean interrupted = Thread.interrupted();
        super.destroy();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        afterClose.run();
    }

    private Wire take(Duration maxWait, Deadline deadline, boolean peek) {
        while (true) {
            long nanos = Math.max(0, deadline.remainingNanos());
            Duration wait = Duration.ofNanos(maxWait.isNegative() ? nanos : Math.min(maxWait.toNanos(), nanos));
            Wire wire = borrowWithin(wait);
            if (wire == null) {
                String counts = getNumActive() + " of " + getMaxTotal() + " in use, " + getNumWaiters() + " waiting";
                throw new Fault(Kind.UNSENT, "its pool was exhausted for " + wait.toMillis() + " ms (" + counts + ")");
            }
            if (prepare(wire, deadline, peek)) {
                return wire;
            }
        }
    }

    private @Nullable Wire borrowWithin(Duration wait) {
        try {
            return (Wire) super.borrowObject(wait);
        } catch (NoSuchElementException e) {
            return null;
        } catch (Exception e) {
            // Closing a pool interrupts its waiters, which is no interrupt of theirs.
            if (isClosed()) {
                throw endpoint.isRetired() ? new Fault(Kind.UNREACHABLE, "it has left the topology") : Fault.closed();
            }
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
                throw Fault.interrupted();
            }
            throw new Fault(Kind.UNSENT, "its pool failed", e);
        }
    }

    /** Returns whether the wire is ready for a command, and discards it if not. */
    private boolean prepare(Wire wire, Deadline deadline, boolean peek) {
        boolean ready = false;
        try {
            if (wire.isOpen()) {
                ready = wire.isReusable()
                        && (config.getTestOnBorrow() ? wire.passesTest(deadline) : !peek || wire.isQuiet());
            } else {
                wire.open(deadline);
                ready = true;
            }
            return ready;
        } finally {
            if (!ready) {
                giveBack(wire, false, deadline);
            }
        }
    }

    private Deadline newDeadline() {
        return Deadline.after(endpoint.transport().timeout());
    }

    private static ConnectionPoolConfig withoutTests(ConnectionPoolConfig config) {
        ConnectionPoolConfig copy = (ConnectionPoolConfig) config.clone();
        copy.setTestOnBorrow(false);
        copy.setTestOnReturn(false);
        return copy;
    }

    private static final class Wires extends BasePooledObjectFactory<Connection> {

        private final Endpoint endpoint;

        Wires(Endpoint endpoint) {
            this.endpoint = endpoint;
        }

        @Override
        public Connection create() {
            return new Wire(endpoint);
        }

        @Override
        public PooledObject<Connection> wrap(Connection wire) {
            return new DefaultPooledObject<>(wire);
        }

        @Override
        public boolean validateObject(PooledObject<Connection> pooled) {
            Wire wire = (Wire) pooled.getObject();
            return !wire.isOpen()
                    || (wire.isReusable()
                            && wire.passesTest(
                                    Deadline.after(endpoint.transport().timeout())));
        }

        @Override
        public void destroyObject(PooledObject<Connection> pooled) {
            pooled.getObject().disconnect();
        }
    }
}
