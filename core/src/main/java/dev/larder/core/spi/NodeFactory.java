package dev.larder.core.spi;

import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** Makes the nodes of a {@link Topology}. They connect on first use and are closed with the client. */
public interface NodeFactory {

    /** Returns a node that uses the client's credentials and database, and is named by its address. */
    default Node create(HostAndPort address) {
        return create(address.toString(), address, new Login(null, null, null), (line, deadline) -> {});
    }

    /** Returns a node whose every new connection must pass {@code check} before it carries a command. */
    Node create(String name, HostAndPort address, Login login, Check check);

    /**
     * How to sign in to one node. The client's user and password apply if both are null here, and its database if that
     * is null.
     */
    record Login(
            @Nullable String user,
            @Nullable String password,
            @Nullable Integer database) {
        @Override
        public String toString() {
            return "Login[user=" + user + ", database=" + database + "]";
        }
    }

    /** A test of a new connection. Several may run at once, on callers' threads or on the client's. */
    @FunctionalInterface
    interface Check {
        /**
         * Throws to refuse the connection. A {@code JedisConnectionException} counts as a failure to connect; any other
         * exception reaches the waiting callers as it is, and comes out of {@code Redis.connect}.
         */
        void verify(Line line, Deadline deadline);
    }
}
