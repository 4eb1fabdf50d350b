package dev.larder.core;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** The command was sent and no reply came. It may have run, or may still; send it again only if twice does no harm. */
public final class OutcomeUnknownException extends JedisConnectionException {

    /** The node's name. */
    private final String node;

    /** What went wrong. */
    private final String reason;

    /** The id under which an inventory call may be repeated. */
    private final @Nullable String orderId;

    /** Reports that {@code node} did not answer a command that it may have received. */
    public OutcomeUnknownException(String node, String reason, @Nullable Throwable cause) {
        this(node, reason, null, cause);
    }

    private OutcomeUnknownException(String node, String reason, @Nullable String orderId, @Nullable Throwable cause) {
        super("Outcome unknown on " + node + (orderId == null ? "" : " for " + orderId) + ": " + reason, cause);
        this.node = node;
        this.reason = reason;
        this.orderId = orderId;
    }

    /** Returns the shard's name, or else the node's address. */
    public String node() {
        return node;
    }

    /** Returns what went wrong, without the node's name. */
    public String reason() {
        return reason;
    }

    /** Returns, for an inventory call, the id to repeat it with or to look it up by. */
    public Optional<String> orderId() {
        return Optional.ofNullable(orderId);
    }

    /** Returns the same failure for the order with this id. */
    public OutcomeUnknownException withOrderId(String id) {
        return new OutcomeUnknownException(node, reason, id, getCause());
    }
}
