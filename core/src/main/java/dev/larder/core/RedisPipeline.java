package dev.larder.core;

import dev.larder.core.internal.routing.Batch;
import dev.larder.core.internal.routing.Client;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.CommandObjects;
import redis.clients.jedis.Response;

/**
 * Commands that are sent together, to all their nodes at once. Each returns a {@link Response} that is ready after
 * {@link #sync} or {@link #close}.
 *
 * <p>Commands on the same key run in the order given. A pipeline is not atomic, and a long one starts sending before
 * {@code sync}. It holds no connection between calls, so one that is dropped leaks nothing. Not thread-safe.
 */
public final class RedisPipeline extends AbstractPipeline {

    private final Client client;
    private final Batch batch;
    private boolean closed;

    RedisPipeline(Client client, CommandObjects commands) {
        super(commands);
        this.client = client;
        this.batch = client.newBatch();
    }

    /** Adds a script call. */
    public <T extends @Nullable Object> Response<T> run(Script<T> script, List<String> keys, List<String> arguments) {
        return batch().add(script, keys, arguments);
    }

    /** Adds a transaction, as {@link Redis#transaction(String, Consumer)} describes it. */
    public Response<List<@Nullable Object>> transaction(String key, Consumer<RedisTransaction> body) {
        return batch().add(RedisTransaction.fill(client, commandObjects, client.newTransaction(key), body));
    }

    /**
     * Sends the commands and waits for their replies. An error from the server is thrown only by its own response.
     *
     * @throws redis.clients.jedis.exceptions.JedisConnectionException if some command got no reply. Other commands may
     *     have run: each response has its own value, {@link NotSentException} or {@link OutcomeUnknownException}.
     */
    @Override
    public void sync() {
        batch.sync();
    }

    /** Syncs, and refuses further commands. */
    @Override
    public void close() {
        closed = true;
        sync();
    }

    @Override
    protected <T> Response<T> appendCommand(CommandObject<T> command) {
        return batch().add(command);
    }

    private Batch batch() {
        if (closed) {
            throw new IllegalStateException("This pipeline is closed");
        }
        return batch;
    }
}
