package dev.larder.core.internal.routing;

import dev.larder.core.Script;
import dev.larder.core.internal.node.Mode;
import dev.larder.core.internal.node.Operation;
import dev.larder.core.internal.topology.Cluster;
import dev.larder.core.internal.wire.CommandKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * The commands of one {@code MULTI}. They are held here until {@code EXEC} and then sent in one piece, so a transaction
 * that is abandoned leaves nothing on any connection. It is bound to the group of its first key. Not thread-safe.
 */
public final class Transaction {

    private final Client client;
    private final List<CommandArguments> commands = new ArrayList<>();
    private final List<Deferred<?>> responses = new ArrayList<>();
    private final List<Object> keys = new ArrayList<>();
    private @Nullable Object anchor;
    private int group;

    Transaction(Client client, @Nullable Object key) {
        this.client = client;
        if (key != null) {
            bind(key);
        }
    }

    public <T> Response<T> add(CommandObject<T> command) {
        return add(command.getArguments(), new Deferred<>(command.getBuilder()));
    }

    public <T extends @Nullable Object> Response<T> add(Script<T> script, List<String> keys, List<String> arguments) {
        CommandArguments eval = new CommandArguments(Command.EVAL)
                .add(script.source())
                .add(keys.size())
                .keys(keys)
                .addObjects(arguments);
        return add(eval, Deferred.of(script::decode));
    }

    /** Runs the commands, and returns their decoded replies; an error of the server's is an element. */
    public List<@Nullable Object> execute() {
        if (!commands.isEmpty()) {
            Task task = toTask();
            client.router().run(task, client.newDeadline());
            deliver(task);
        }
        return results();
    }

    /** Fails the responses of a transaction that will not run. */
    public void discard(String why) {
        responses.forEach(response -> response.fail(new IllegalStateException("The transaction did not run: " + why)));
    }

    List<CommandArguments> commands() {
        return commands;
    }

    Task toTask() {
        Task task = new Task(new Operation.Atomic(List.copyOf(commands)), group, Mode.ONCE, false);
        task.keys = keys;
        return task;
    }

    /** Hands the answer of an ended task to the responses. It is null if a watched key had changed. */
    @Nullable
    List<?> deliver(Task task) {
        RuntimeException failure = task.failure();
        if (failure != null) {
            responses.forEach(response -> response.fail(failure));
            throw failure;
        }
        List<?> replies = (List<?>) task.value();
        for (int i = 0; replies != null && i < replies.size(); i++) {
            responses.get(i).set(replies.get(i));
        }
        return replies;
    }

    List<@Nullable Object> results() {
        List<@Nullable Object> results = new ArrayList<>(responses.size());
        for (Deferred<?> response : responses) {
            try {
                results.add(response.get());
            } catch (JedisDataException error) {
                results.add(error);
            }
        }
        return Collections.unmodifiableList(results);
    }

    void bind(Object key) {
        if (anchor == null) {
            anchor = key;
            group = client.groups().of(key);
        } else if (client.groups().of(key) != group) {
            throw Groups.apart("A transaction", anchor, key);
        }
    }

    private <T> Response<T> add(CommandArguments command, Deferred<T> response) {
        // Any node of a Cluster passes a message on to the others; a shard does not.
        if (command.getCommand() != Command.PUBLISH || !(client.groups().topology() instanceof Cluster)) {
            client.planner().groupOf(command, CommandKind.of(command));
        }
        for (Object key : Groups.keysOf(command)) {
            bind(Objects.requireNonNull(key));
            keys.add(key);
        }
        commands.add(command);
        responses.add(response);
        return response;
    }
}
