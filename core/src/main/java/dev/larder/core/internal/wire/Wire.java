package dev.larder.core.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.core.NotSentException;
import dev.larder.core.internal.wire.Fault.Kind;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Info;
import dev.larder.core.spi.ServerId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.PushConsumerChain;
import redis.clients.jedis.PushConsumerChainImpl;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisBusyException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.RedisInputStream;

/**
 * One connection, which is opened once and whose I/O ends at a deadline.
 *
 * <p>Jedis's {@link Connection} does the login. After that, commands go through this class's own two streams, which
 * share no state, so one thread may write while another reads. Any thread may {@link #disconnect} or {@link #arm}.
 */
public final class Wire extends Connection {

    private static final long DISARMED = Long.MIN_VALUE;
    private static final long EXPIRED = Long.MIN_VALUE + 1;
    private static final int BUFFER_SIZE = 32 * 1024;
    private static final CommandArguments INFO = new CommandArguments(Protocol.Command.INFO);

    private static final PushConsumerChain PUSHES_ARE_REPLIES = PushConsumerChainImpl.of(push -> {
        push.propagate();
        return push;
    });

    private final Endpoint endpoint;
    private final Dialer dialer;
    private final AtomicLong deadline = new AtomicLong(DISARMED);
    private @Nullable RedisInputStream in;
    private @Nullable CommandWriter out;
    private @Nullable ServerId serverId;
    private int generation;
    private volatile boolean open;

    /** Makes a wire without connecting it. */
    public Wire(Endpoint endpoint) {
        this(endpoint, new Dialer(endpoint));
    }

    private Wire(Endpoint endpoint, Dialer dialer) {
        super(Connection.builder().socketFactory(dialer));
        this.endpoint = endpoint;
        this.dialer = dialer;
    }

    /**
     * Connects, logs in, learns who the server is, and runs the endpoint's check.
     *
     * @throws Fault which is never {@code LOST}
     */
    public void open(Deadline by) {
        open(by, true);
    }

    void open(Deadline by, boolean identify) {
        try {
            endpoint.transport().watchdog().watch(this);
            if (endpoint.isRetired()) {
                throw new Fault(Kind.UNREACHABLE, "it has left the topology");
            }
            arm(by);
            Socket socket = dialer.dial(by);
            initializeFromClientConfig(endpoint.handshake());
            in = new RedisInputStream(socket.getInputStream(), BUFFER_SIZE);
            out = new CommandWriter(socket.getOutputStream(), BUFFER_SIZE);
            serverId = identify ? identify() : null;
            generation = endpoint.generation();
            endpoint.check().verify(new WireLine(this), by);
            disarm();
            open = true;
        } catch (IOException | RuntimeException e) {
            throw failedToOpen(e);
        } finally {
            if (!open) {
                disconnect();
            }
        }
    }

    /** Returns whether {@link #open} has succeeded, even if the wire has been closed since. */
    public boolean isOpen() {
        return open;
    }

    public boolean isClosed() {
        return dialer.isHungUp() || hasExpired();
    }

    /** Returns whether an open wire may carry another command, as far as is known without I/O. */
    public boolean isReusable() {
        return !isClosed() && generation == endpoint.generation();
    }

    /** Returns whether the server has kept this idle wire open. It costs system calls, but no round trip. */
    public boolean isQuiet() {
        return dialer.isQuiet();
    }

    /** Returns whether the same server answers. */
    boolean passesTest(Deadline by) {
        try {
            arm(by);
            return Objects.equals(identify(), serverId);
        } catch (RuntimeException e) {
            return false;
        } finally {
            disarm();
        }
    }

    /** Returns who answers on this wire, or null if this user may not ask. */
    public @Nullable ServerId server() {
        return serverId;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /** Has the wire closed at {@code by}, unless it is disarmed first. */
    public void arm(Deadline by) {
        long current = deadline.get();
        if (current != EXPIRED && deadline.compareAndSet(current, by.nanoTime())) {
            endpoint.transport().watchdog().expect(by.nanoTime());
        }
    }

    public void disarm() {
        long current = deadline.get();
        if (current != EXPIRED) {
            deadline.compareAndSet(current, DISARMED);
        }
    }

    /** Closes the wire if its deadline has passed, and returns how long it can be left alone. */
    long expireIfDue(long now) {
        long due = deadline.get();
        if (due == DISARMED || due == EXPIRED) {
            return Long.MAX_VALUE;
        }
        if (due - now <= 0 && deadline.compareAndSet(due, EXPIRED)) {
            disconnect();
        }
        return Math.max(0, due - now);
    }

    public boolean hasExpired() {
        return deadline.get() == EXPIRED;
    }

    /** Returns where to write commands. They may leave before they are flushed. */
    public CommandWriter out() {
        return Objects.requireNonNull(out);
    }

    /** Waits until a reply begins to arrive. */
    public void awaitReply() {
        Objects.requireNonNull(in).peek(Protocol.ASTERISK_BYTE);
    }

    /** Reads one reply. An error from the server is returned, as a {@link JedisDataException}, and not thrown. */
    public @Nullable Object read() {
        RedisInputStream replies = Objects.requireNonNull(in);
        return replies.peek(Protocol.MINUS_BYTE)
                ? toException(replies.readLineBytes())
                : Protocol.read(replies, PUSHES_ARE_REPLIES);
    }

    /** Jedis chokes on a script's "MOVED to the warehouse", so it gets the line apart from the shared stream. */
    private static JedisDataException toException(byte[] line) {
        String text = new String(line, UTF_8);
        try {
            byte[] reply = (text + "\r\n").getBytes(UTF_8);
            Protocol.read(new RedisInputStream(new ByteArrayInputStream(reply), reply.length), PUSHES_ARE_REPLIES);
        } catch (JedisDataException error) {
            return error;
        } catch (RuntimeException notARedirection) {
            // It is a plain error.
        }
        return new JedisDataException(text.substring(1));
    }

    /** Closes the wire after {@code failure} in the middle of an exchange, and says what happened. */
    public Fault lose(Throwable failure) {
        disconnect();
        return new Fault(Kind.LOST, explain("the connection was lost", failure), failure);
    }

    @Override
    public void disconnect() {
        dialer.hangUp();
        endpoint.transport().watchdog().forget(this);
    }

    private @Nullable ServerId identify() {
        out().write(INFO);
        out().flush();
        Object reply = read();
        if (reply instanceof JedisDataException error) {
            String message = String.valueOf(error.getMessage());
            if (message.startsWith("NOPERM") || message.startsWith("ERR unknown command")) {
                return null;
            }
            throw error;
        }
        Info info = new Info(reply);
        if (info.get("loading").equals("1")) {
            throw new Fault(Kind.DELAYED, "it is loading its data");
        }
        ServerId id = info.serverId();
        endpoint.sawServer(id);
        return id;
    }

    private Fault failedToOpen(Exception e) {
        if (e instanceof Fault fault) {
            return fault;
        }
        if (e instanceof JedisBusyException || String.valueOf(e.getMessage()).startsWith("ERR max number of clients")) {
            return new Fault(Kind.DELAYED, Fault.describe(e), e);
        }
        if (Fault.refusesCertificate(e)) {
            String reason = "its certificate is refused: " + e.getMessage();
            return new Fault(Kind.REJECTED, reason, new NotSentException(endpoint.name(), reason, e));
        }
        if (e instanceof IOException || e instanceof JedisConnectionException) {
            Kind kind = hasExpired() ? Kind.DELAYED : Kind.UNREACHABLE;
            return new Fault(kind, "cannot connect to " + endpoint.address() + ": " + explain("it failed", e), e);
        }
        String refusal = endpoint.name() + " refused the connection: " + e.getMessage();
        Throwable named = e instanceof JedisAccessControlException
                ? new JedisAccessControlException(refusal, e)
                : e instanceof JedisDataException ? new JedisDataException(refusal, e) : e;
        return new Fault(Kind.REJECTED, refusal, named);
    }

    private String explain(String otherwise, Throwable failure) {
        if (endpoint.transport().isClosed()) {
            return "the client was closed";
        }
        if (Thread.currentThread().isInterrupted()) {
            return "the caller was interrupted";
        }
        return hasExpired() ? "no reply came in time" : otherwise + " (" + Fault.describe(failure) + ")";
    }
}
