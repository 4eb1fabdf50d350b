package dev.larder.core.internal.routing;

import dev.larder.core.internal.node.Call;
import dev.larder.core.internal.node.Mode;
import dev.larder.core.internal.node.Operation;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.wire.Wire;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/**
 * A pooled connection that watches keys, from {@code WATCH} until {@code EXEC}. A watch that is lost, with its
 * connection or to a moving slot, counts as a changed key: the transaction does not run. Not thread-safe.
 */
public final class Watch implements AutoCloseable {

    private final Client client;
    private final Object firstKey;
    private final ServerNode node;
    private final @Nullable ServerNode asked;
    private final Wire wire;
    private boolean lost;
    private boolean unwatched;

    Watch(Client client, List<?> keys) {
        if (keys.isEmpty()) {
            throw new IllegalArgumentException("WATCH needs at least one key");
        }
        Task task = new Task(watch(keys), client.groups().of(keys, "WATCH"), Mode.KEPT, true);
        this.client = client;
        this.firstKey = keys.get(0);
        this.wire = client.keep(task);
        this.node = Objects.requireNonNull(task.node);
        this.asked = task.asked;
    }

    /** Watches more keys of the same group. */
    public void add(List<?> keys) {
        Transaction probe = new Transaction(client, firstKey);
        keys.forEach(probe::bind);
        lost |= run(new Task(watch(keys), client.groups().of(firstKey), Mode.ONCE, true));
    }

    /** Returns a transaction in the watched keys' group. */
    public Transaction newTransaction() {
        return new Transaction(client, firstKey);
    }

    /** Runs the transaction, and returns its results; or null if a watched key has changed. */
    public @Nullable List<@Nullable Object> execute(Transaction transaction) {
        Task task = transaction.toTask();
        if (!lost && !run(task)) {
            unwatched = task.failure() == null;
            if (transaction.deliver(task) != null) {
                return transaction.results();
            }
        }
        transaction.discard("a watched key changed");
        return null;
    }

    /** A connection that may still be watching is closed, which takes no round trip. */
    @Override
    public void close() {
        node.pool().giveBack(wire, unwatched, client.newDeadline());
    }

    /** Returns whether the task certainly did not run, for a reason that a new watch may not meet. */
    private boolean run(Task task) {
        task.asked = asked;
        task.metReplica = true; // At a fixed address, a replica is an error and not a conflict.
        Call call = new Call(List.of(task.nextOperation()), Mode.ONCE, client.newDeadline(), 0);
        node.runOn(wire, call);
        boolean again = new Referee(client.groups().topology()).judge(task, node, call, 0, call.answered());
        if (!again && task.readOnly) {
            task.value();
        }
        return again;
    }

    private static Operation watch(List<?> keys) {
        return new Operation.Single(new CommandArguments(Command.WATCH).keys(keys));
    }
}
