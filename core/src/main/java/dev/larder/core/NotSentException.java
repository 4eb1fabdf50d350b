package dev.larder.core;

import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** The command did not run and never will, so it is safe to send again. */
public final class NotSentException extends JedisConnectionException {

    /** The node's name. */
    private final String node;

    /** What went wrong. */
    private final String reason;

    /** Reports that a command did not reach {@code node}, or was turned away by it. */
    public NotSentException(String node, String reason, @Nullable Throwable cause) {
        super("Not run on " + node + ": " + reason, cause);
        this.node = node;
        this.reason = reason;
    }

    /** Returns the shard's name, or else the node's address. */
    public String node() {
        return node;
    }

    /** Returns what went wrong, without the node's name. */
    public String reason() {
        return reason;
    }
}
