package dev.larder.core.internal.wire;

import dev.larder.core.NotSentException;
import dev.larder.core.spi.Deadline;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * A pooled wire in the hands of code that expects a Jedis {@link Connection}. It works until it is closed, and watches
 * what passes through: the wire is reused only if no reply is due and no state was left on it.
 *
 * <p>One thread uses it. A subscriber is also written to from others, but is never reused.
 */
public final class Loan extends Connection {

    private final WirePool pool;
    private final Wire wire;
    private final WireLine line;
    private final AtomicBoolean returned = new AtomicBoolean();
    private volatile boolean spoiled;
    private boolean inTransaction;
    private boolean watching;
    private boolean blocking;
    private long blockNanos;
    private int repliesDue;

    public Loan(WirePool pool, Wire wire) {
        super(new DefaultJedisSocketFactory(wire.endpoint().address()));
        this.pool = pool;
        this.wire = wire;
        this.line = new WireLine(wire);
        this.protocol = RedisProtocol.RESP2;
        setSoTimeout((int) Math.min(
                Integer.MAX_VALUE, wire.endpoint().transport().timeout().toMillis()));
    }

    @Override
    public void sendCommand(CommandArguments command) {
        connect();
        note(command);
        blockNanos = command.isBlocking() ? BlockingTime.of(command) : BlockingTime.FOREVER;
        repliesDue++;
        line.write(() -> wire.out().write(command), deadline());
    }

    @Override
    protected void flush() {
        requireOnLoan();
        line.write(() -> wire.out().flush(), deadline());
    }

    @Override
    protected @Nullable Object readProtocolWithCheckingBroken() {
        requireOnLoan();
        try {
            Object reply = receive();
            repliesDue--;
            return reply;
        } catch (JedisDataException error) {
            repliesDue--;
            throw error;
        }
    }

    @Override
    public void setTimeoutInfinite() {
        blocking = true;
    }

    @Override
    public void rollbackTimeout() {
        blocking = false;
    }

    @Override
    public void connect() {
        requireOnLoan();
        if (wire.isClosed()) {
            throw new NotSentException(wire.endpoint().name(), "the borrowed connection is closed", null);
        }
    }

    @Override
    public boolean isConnected() {
        return !returned.get() && !wire.isClosed();
    }

    @Override
    public boolean isBroken() {
        return super.isBroken() || wire.isClosed();
    }

    @Override
    public void disconnect() {
        if (!returned.get()) {
            wire.disconnect();
        }
    }

    @Override
    public void forceDisconnect() {
        disconnect();
    }

    @Override
    public void close() {
        if (returned.compareAndSet(false, true)) {
            pool.giveBack(wire, repliesDue == 0 && !spoiled && !inTransaction && !watching && !isBroken(), deadline());
        }
    }

    /** A subscriber's wait arms nothing, since its other threads disarm the wire after each write. */
    private @Nullable Object receive() {
        if (getSoTimeout() == 0 || (blocking && blockNanos == BlockingTime.FOREVER)) {
            return line.receive();
        }
        return line.receive(new Deadline(deadline().nanoTime() + (blocking ? blockNanos : 0)));
    }

    private void note(CommandArguments command) {
        CommandKind kind = CommandKind.of(command);
        if (kind != CommandKind.STATEFUL && kind != CommandKind.PREPARED) {
            return;
        }
        switch (CommandKind.word(command, 0)) {
            case "MULTI" -> inTransaction = true;
            case "WATCH" -> watching = true;
            case "UNWATCH" -> watching &= inTransaction;
            case "EXEC", "DISCARD" -> {
                watching &= !inTransaction;
                inTransaction = false;
            }
            default -> spoiled = true;
        }
    }

    private Deadline deadline() {
        int millis = getSoTimeout();
        return Deadline.after(millis == 0 ? wire.endpoint().transport().timeout() : Duration.ofMillis(millis));
    }

    private void requireOnLoan() {
        if (returned.get()) {
            throw new IllegalStateException("This connection has gone back to its pool and may not be used again");
        }
    }
}
