package dev.larder.core.spi;

import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;

/**
 * A connection with one owner. One thread may send while another receives, and any thread may close it. It is closed
 * when its node leaves the topology or the client closes. A failure is a {@code JedisConnectionException}, after which
 * the line is useless; an error from the server is a {@code JedisDataException}, after which it is fine.
 */
public interface Line extends AutoCloseable {

    /** Sends a command and returns the next reply, or fails and closes the line at the deadline. */
    @Nullable
    Object call(CommandArguments command, Deadline deadline);

    /** Sends a command without reading its reply, or fails and closes the line at the deadline. */
    void send(CommandArguments command, Deadline deadline);

    /** Waits, with no time limit, for the next reply. After {@code HELLO 3} a push comes as a list, like a reply. */
    @Nullable
    Object receive();

    /** Closes the socket at once, which ends a blocked {@link #receive}. */
    @Override
    void close();
}
