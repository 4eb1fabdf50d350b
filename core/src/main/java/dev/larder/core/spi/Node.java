package dev.larder.core.spi;

import redis.clients.jedis.HostAndPort;

/** One server, with its pool and its shared connection. Made only by a {@link NodeFactory}; compared by identity. */
public interface Node {

    /** Returns what errors and statistics call this node: a shard's name, or else its address. */
    String name();

    /** Returns where the server listens. */
    HostAndPort address();

    /**
     * Opens a connection outside the pool, authenticated and on the right database. The caller closes it.
     *
     * @throws dev.larder.core.NotSentException if it cannot be opened by the deadline
     */
    Line open(Deadline deadline);
}
