package dev.larder.core.internal.wire;

import dev.larder.core.internal.config.Options;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Line;
import dev.larder.core.spi.NodeFactory.Check;
import dev.larder.core.spi.NodeFactory.Login;
import dev.larder.core.spi.ServerId;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;

/**
 * How to reach one server, and which of its connections may still be reused. Those are the ones of the current
 * generation, which ends when something casts doubt on them all.
 */
public final class Endpoint {

    /** Accepts every connection. */
    public static final Check NO_CHECK = (line, deadline) -> {};

    private final Transport transport;
    private final String name;
    private final HostAndPort address;
    private final JedisClientConfig handshake;
    private final Check check;
    private final AtomicInteger generation = new AtomicInteger();
    private final AtomicReference<ServerId> lastSeen = new AtomicReference<>();
    private volatile boolean retired;

    /** Describes a server that takes exactly this {@code login}. */
    public Endpoint(Transport transport, String name, HostAndPort address, Login login, Check check) {
        Options options = transport.options();
        this.transport = transport;
        this.name = name;
        this.address = address;
        this.check = check;
        // With no protocol and no negotiation Jedis sends no HELLO, and the wire speaks RESP2.
        this.handshake = DefaultJedisClientConfig.builder()
                .autoNegotiateProtocol(false)
                .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
                .clientName(options.clientName())
                .user(login.user())
                .password(login.user() != null ? Objects.requireNonNullElse(login.password(), "") : login.password())
                .database(Objects.requireNonNullElse(login.database(), options.database()))
                .build();
    }

    /** Describes a server that takes the client's login and is named by its address. */
    public Endpoint(Transport transport, HostAndPort address) {
        this(transport, address.toString(), address, transport.options().login(), NO_CHECK);
    }

    public Transport transport() {
        return transport;
    }

    public String name() {
        return name;
    }

    public HostAndPort address() {
        return address;
    }

    /** Opens a connection that belongs to no pool. */
    public Line openLine(Deadline deadline) {
        Wire wire = new Wire(this);
        try {
            wire.open(deadline);
        } catch (Fault fault) {
            throw fault.toException(name);
        }
        return new WireLine(wire);
    }

    /** Opens a connection that only logs in, which is all that a server with a runaway script allows. */
    public Wire openBare(Deadline deadline) {
        Login onDatabaseZero = new Login(handshake.getUser(), handshake.getPassword(), 0);
        Wire wire = new Wire(new Endpoint(transport, name, address, onDatabaseZero, NO_CHECK));
        wire.open(deadline, false);
        return wire;
    }

    /** Lets the open connections finish what they are doing, but never be used again. */
    public void distrustConnections() {
        generation.incrementAndGet();
    }

    /** Opens no more connections, and ends those that are still being opened. */
    public void retire() {
        retired = true;
        distrustConnections();
        disconnect(wire -> !wire.isOpen());
    }

    /** Closes every connection, whatever it is doing. */
    public void disconnectAll() {
        disconnect(wire -> true);
    }

    JedisClientConfig handshake() {
        return handshake;
    }

    Check check() {
        return check;
    }

    boolean isRetired() {
        return retired;
    }

    int generation() {
        return generation.get();
    }

    /** Notes who answered at this address. Older connections may lead elsewhere, or know the server by an old id. */
    void sawServer(ServerId server) {
        ServerId previous = lastSeen.getAndSet(server);
        if (previous != null && !previous.equals(server)) {
            distrustConnections();
        }
    }

    private void disconnect(Predicate<Wire> which) {
        for (Wire wire : transport.watchdog().wires()) {
            if (wire.endpoint() == this && which.test(wire)) {
                wire.disconnect();
            }
        }
    }
}
