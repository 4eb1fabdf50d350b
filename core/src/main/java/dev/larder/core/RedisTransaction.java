package dev.larder.core;

import dev.larder.core.internal.routing.Client;
import dev.larder.core.internal.routing.Transaction;
import dev.larder.core.internal.routing.Watch;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.CommandObjects;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Commands that run together, with no other client's between them. Each returns a {@link Response} that is ready once
 * the transaction has run. Its keys must lie together, so on several nodes give them one {@code {tag}}.
 *
 * <p>Nothing is sent before {@code EXEC}, and a connection is held only while keys are watched. As ever in Redis, a
 * command that fails does not undo the others. Not thread-safe.
 */
public final class RedisTransaction extends AbstractTransaction {

    private static final String OK = "OK";

    private final Client client;
    private final boolean inCallback;
    private @Nullable Transaction queue;
    private @Nullable Watch watch;
    private boolean usable = true;

    RedisTransaction(Client client, CommandObjects commands, @Nullable Transaction queue, boolean inCallback) {
        super(commands);
        this.client = client;
        this.queue = queue;
        this.inCallback = inCallback;
    }

    /** Lets {@code body} add commands to {@code queue}, through a handle that works only meanwhile. */
    static Transaction fill(
            Client client, CommandObjects commands, Transaction queue, Consumer<RedisTransaction> body) {
        RedisTransaction handle = new RedisTransaction(client, commands, queue, true);
        try {
            body.accept(handle);
            return queue;
        } finally {
            handle.usable = false;
        }
    }

    /** Adds a script call. */
    public <T extends @Nullable Object> Response<T> run(Script<T> script, List<String> keys, List<String> arguments) {
        return queue("A script").add(script, keys, arguments);
    }

    @Override
    public void multi() {
        requireOutsideMulti("MULTI");
        queue = watch != null ? watch.newTransaction() : client.newTransaction(null);
    }

    @Override
    public String watch(String... keys) {
        return watch(Arrays.asList(keys));
    }

    @Override
    public String watch(byte[]... keys) {
        return watch(Arrays.asList(keys));
    }

    @Override
    public String unwatch() {
        requireOutsideMulti("UNWATCH");
        endWatch();
        return OK;
    }

    /** Runs the commands and returns their replies, or returns null if a watched key has changed. */
    @Override
    public @Nullable List<@Nullable Object> exec() {
        Transaction commands = takeQueue("EXEC");
        try {
            return watch != null ? watch.execute(commands) : commands.execute();
        } finally {
            endWatch();
        }
    }

    @Override
    public String discard() {
        takeQueue("DISCARD").discard("it was discarded");
        endWatch();
        return OK;
    }

    /** Discards what has not run, and stops watching. */
    @Override
    public void close() {
        if (inCallback) {
            return;
        }
        if (queue != null) {
            discard();
        }
        endWatch();
        usable = false;
    }

    @Override
    protected <T> Response<T> appendCommand(CommandObject<T> command) {
        requireUsable();
        if (queue != null) {
            return queue.add(command);
        }
        try {
            return Response.of(client.executeCommand(command));
        } catch (JedisDataException error) {
            return Response.error(error);
        }
    }

    private String watch(List<?> keys) {
        requireOutsideMulti("WATCH");
        if (watch == null) {
            watch = client.watch(keys);
        } else {
            watch.add(keys);
        }
        return OK;
    }

    private void endWatch() {
        if (watch != null) {
            watch.close();
            watch = null;
        }
    }

    private Transaction takeQueue(String command) {
        if (inCallback) {
            throw new IllegalStateException(
                    command + " is not for a callback: return to run the transaction, or throw to drop it");
        }
        Transaction commands = queue(command);
        queue = null;
        return commands;
    }

    private Transaction queue(String what) {
        requireUsable();
        if (queue == null) {
            throw new IllegalStateException(what + " needs multi() first");
        }
        return queue;
    }

    private void requireOutsideMulti(String command) {
        requireUsable();
        if (queue != null) {
            throw new IllegalStateException(command + " is not allowed inside MULTI; see Redis.watch");
        }
    }

    private void requireUsable() {
        if (!usable) {
            throw new IllegalStateException("This transaction is over");
        }
    }
}
