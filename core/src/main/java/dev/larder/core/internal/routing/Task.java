package dev.larder.core.internal.routing;

import dev.larder.core.internal.node.Mode;
import dev.larder.core.internal.node.Operation;
import dev.larder.core.internal.node.Operation.Acknowledged;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.wire.Wire;
import dev.larder.core.spi.Reply;
import dev.larder.core.spi.ServerId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.exceptions.JedisDataException;

/** An operation on its way to an answer, over as many attempts as it takes. Only its caller's thread touches it. */
final class Task implements Reply, Plan {

    final int group;
    final boolean readOnly;
    Operation operation;
    Mode mode;

    /** Whether it may be sent again after its reply was lost. */
    boolean repeatable;

    /** How long the server is told to wait before it answers. */
    long blockNanos;

    /** The node that it must go to whatever the topology says. */
    @Nullable
    ServerNode pinned;

    /** Its keys, where their order in a pipeline matters; none means that it may touch any. */
    List<Object> keys = List.of();

    /** The node of the latest attempt. */
    @Nullable
    ServerNode node;

    /** The node that an ASK has sent the next attempt to. */
    @Nullable
    ServerNode asked;

    /** Whether the latest attempt was redirected. */
    boolean redirected;

    /** Whether a server has said that it is a replica. */
    boolean metReplica;

    /** The failure of an attempt that may have run, which no later failure can take back. */
    @Nullable
    RuntimeException doubt;

    /** The connection of a {@link Mode#KEPT} task that succeeded. */
    @Nullable
    Wire kept;

    private @Nullable Object value;
    private @Nullable RuntimeException failure;
    private @Nullable ServerId server;

    Task(Operation operation, int group, Mode mode, boolean readOnly) {
        this.operation = operation;
        this.group = group;
        this.mode = mode;
        this.readOnly = readOnly;
        this.repeatable = readOnly;
    }

    Operation nextOperation() {
        return asked == null ? operation : new Operation.Asking(operation);
    }

    void succeed(@Nullable Object answer, @Nullable ServerId by) {
        value = answer;
        server = by;
        failure = null;
    }

    void fail(RuntimeException cause) {
        failure = doubt != null ? doubt : cause;
    }

    @Override
    public List<Task> tasks() {
        return List.of(this);
    }

    @Override
    public @Nullable Object value() {
        if (failure != null) {
            throw failure;
        }
        return value instanceof Acknowledged acknowledged ? acknowledged.answer() : value;
    }

    @Override
    public @Nullable RuntimeException failure() {
        return failure;
    }

    @Override
    public ServerId server() {
        if (server == null) {
            throw failure != null ? failure : Operation.unknownServer();
        }
        return server;
    }

    @Nullable
    ServerId serverIfKnown() {
        return server;
    }

    @Override
    public long replicas() {
        return waited() instanceof Long count ? count : 0;
    }

    /** Returns what the {@code WAIT} after the operation answered, which may be an error. */
    @Nullable
    Object waited() {
        return value instanceof Acknowledged acknowledged ? acknowledged.waited() : null;
    }

    /** Returns {@code reply}, or throws it if it is the server's error. */
    static @Nullable Object orThrow(@Nullable Object reply) {
        if (reply instanceof JedisDataException error) {
            throw error;
        }
        return reply;
    }
}
