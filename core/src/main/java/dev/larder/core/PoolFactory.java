package dev.larder.core;

import dev.larder.core.internal.wire.Endpoint;
import dev.larder.core.internal.wire.Transport;
import dev.larder.core.internal.wire.WirePool;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.HostAndPort;

/** Makes the pool that each of a client's nodes uses, for code that works with Jedis's connections directly. */
public final class PoolFactory {

    private PoolFactory() {}

    /**
     * Returns a pool of connections to one server, which the caller closes. It ignores the settings' topology.
     *
     * <p>Closing a connection gives it back, and it then refuses further use. One that was left with unread replies, in
     * a transaction or on another database is not lent again. Borrowing and each reply end within {@code timeout}, with
     * a {@link NotSentException} or an {@link OutcomeUnknownException}.
     */
    public static ConnectionPool create(RedisSettings settings, HostAndPort address) {
        Transport transport = Transport.start(settings.options());
        return new WirePool(new Endpoint(transport, address), transport::close);
    }
}
