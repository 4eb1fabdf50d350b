package dev.larder.core.internal.routing;

import dev.larder.core.NotSentException;
import dev.larder.core.Script;
import dev.larder.core.internal.node.Operation;
import dev.larder.core.internal.node.ServerNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisConnectionException;

/**
 * The commands of a pipeline. They are sent in rounds of bounded size, each with a timeout of its own, so a pipeline
 * may be of any length. Once a node has failed in one round it gets no later ones, which would run after a gap and each
 * wait for a timeout. Not thread-safe.
 */
public final class Batch {

    private static final int ROUND_COMMANDS = 2048;
    private static final long ROUND_BYTES = 4 << 20;

    private final Client client;
    private final List<Task> tasks = new ArrayList<>();
    private final List<Runnable> deliveries = new ArrayList<>();
    private final Map<ServerNode, JedisConnectionException> failedNodes = new HashMap<>();
    private @Nullable JedisConnectionException firstFailure;
    private long bytes;

    Batch(Client client) {
        this.client = client;
    }

    public <T> Response<T> add(CommandObject<T> command) {
        Plan plan = client.planner().plan(command);
        if (plan instanceof Task task) {
            if (task.operation instanceof Operation.Prepared) {
                throw new IllegalArgumentException("HIMPORT cannot be pipelined here; use withConnection");
            }
            task.keys = Groups.keysOf(command.getArguments());
        }
        return add(plan, new Deferred<>(command.getBuilder()), sizeOf(command.getArguments()));
    }

    /** A script travels with its source, because making up for a {@code NOSCRIPT} would run it out of order. */
    public <T extends @Nullable Object> Response<T> add(Script<T> script, List<String> keys, List<String> arguments) {
        Task task = client.planner().script(script, keys, arguments, true);
        task.keys = List.copyOf(keys);
        long size = script.source().length()
                + arguments.stream().mapToLong(String::length).sum();
        return add(task, Deferred.of(script::decode), size);
    }

    public Response<List<@Nullable Object>> add(Transaction transaction) {
        long size = transaction.commands().stream().mapToLong(Batch::sizeOf).sum();
        Task task = transaction.toTask();
        Plan plan = new Plan() {
            @Override
            public List<Task> tasks() {
                return List.of(task);
            }

            @Override
            public @Nullable Object value() {
                return transaction.deliver(task);
            }
        };
        return add(plan, Deferred.of(results -> transaction.results()), size);
    }

    /** Sends what is left, and throws the first connection failure since the last call. */
    public void sync() {
        try {
            sendRound();
            if (firstFailure != null) {
                throw firstFailure;
            }
        } finally {
            firstFailure = null;
            failedNodes.clear();
        }
    }

    private <T> Response<T> add(Plan plan, Deferred<T> response, long size) {
        tasks.addAll(plan.tasks());
        deliveries.add(() -> deliver(plan, response));
        bytes += size;
        if (tasks.size() >= ROUND_COMMANDS || bytes >= ROUND_BYTES) {
            sendRound();
        }
        return response;
    }

    private void sendRound() {
        if (tasks.isEmpty()) {
            return;
        }
        try {
            if (!failedNodes.isEmpty()) {
                tasks.removeIf(this::failsWithItsNode);
            }
            client.router().run(tasks, client.newDeadline(), true);
            for (Task task : tasks) {
                if (task.node != null && task.failure() instanceof JedisConnectionException failure) {
                    failedNodes.putIfAbsent(task.node, failure);
                }
            }
            deliveries.forEach(Runnable::run);
        } finally {
            tasks.clear();
            deliveries.clear();
            bytes = 0;
        }
    }

    private boolean failsWithItsNode(Task task) {
        ServerNode node = client.router().nodeFor(task);
        if (node == null || !failedNodes.containsKey(node)) {
            return false;
        }
        task.fail(new NotSentException(node.name(), "it failed earlier in this pipeline", failedNodes.get(node)));
        return true;
    }

    private void deliver(Plan plan, Deferred<?> response) {
        try {
            response.set(plan.value());
        } catch (RuntimeException failure) {
            response.fail(failure);
            if (firstFailure == null && failure instanceof JedisConnectionException connection) {
                firstFailure = connection;
            }
        }
    }

    private static long sizeOf(CommandArguments command) {
        long size = 0;
        for (int i = 1; i < command.size(); i++) {
            size += command.get(i).getRaw().length;
        }
        return size;
    }
}
