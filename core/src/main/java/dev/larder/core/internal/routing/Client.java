package dev.larder.core.internal.routing;

import dev.larder.core.Script;
import dev.larder.core.internal.config.Options;
import dev.larder.core.internal.node.Mode;
import dev.larder.core.internal.node.Nodes;
import dev.larder.core.internal.node.Operation;
import dev.larder.core.internal.topology.Discovered;
import dev.larder.core.internal.topology.TopologyChoice;
import dev.larder.core.internal.wire.Loan;
import dev.larder.core.internal.wire.Transport;
import dev.larder.core.internal.wire.Wire;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Gateway;
import dev.larder.core.spi.Node;
import dev.larder.core.spi.Reply;
import dev.larder.core.spi.Request;
import dev.larder.core.spi.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.executors.CommandExecutor;

/** The working parts of a {@code Redis}, put together: Jedis sees an executor, and the other modules a gateway. */
public final class Client implements CommandExecutor, Gateway {

    private final Nodes nodes;
    private final Topology topology;
    private final Groups groups;
    private final Planner planner;
    private final Router router;
    private final Attachments attachments = new Attachments();

    private Client(Nodes nodes, Topology topology) {
        this.nodes = nodes;
        this.topology = topology;
        this.groups = new Groups(topology);
        this.planner = new Planner(groups);
        this.router = new Router(topology, nodes.transport());
    }

    /** Starts a client, and leaves nothing running if that fails. */
    public static Client start(Options options, TopologyChoice choice) {
        Nodes nodes = new Nodes(Transport.start(options));
        try {
            Topology topology = choice.start().apply(nodes);
            nodes.greet(topology.nodes());
            return new Client(nodes, topology);
        } catch (RuntimeException | Error e) {
            nodes.close();
            throw e;
        }
    }

    @Override
    public <T> T executeCommand(CommandObject<T> command) {
        Plan plan = planner.plan(command);
        if (plan instanceof Task task) {
            router.run(task, newDeadline());
        } else {
            router.run(plan.tasks(), newDeadline(), false);
        }
        return command.getBuilder().build(plan.value());
    }

    public <T extends @Nullable Object> T run(Script<T> script, List<String> keys, List<String> arguments) {
        Task task = planner.script(script, keys, arguments, false);
        router.run(task, newDeadline());
        return script.decode(task.value());
    }

    public Batch newBatch() {
        return new Batch(this);
    }

    public Transaction newTransaction(@Nullable Object key) {
        return new Transaction(this, key);
    }

    public Watch watch(List<?> keys) {
        return new Watch(this, keys);
    }

    public KeyScanner scanner() {
        return new KeyScanner(this);
    }

    /** Lends a connection to the node that owns a key. */
    public Connection lend(Object key) {
        Operation ping = new Operation.Single(new CommandArguments(Command.PING));
        Task task = new Task(ping, groups.of(key), Mode.KEPT, true);
        Wire wire = keep(task);
        return new Loan(Objects.requireNonNull(task.node).pool(), wire);
    }

    public Nodes registry() {
        return nodes;
    }

    @Override
    public Duration timeout() {
        return nodes.transport().timeout();
    }

    @Override
    public Task call(Request request, Deadline deadline) {
        Task task = planner.task(request);
        router.run(task, deadline);
        return task;
    }

    @Override
    public List<Reply> callAll(List<Request> requests, Deadline deadline) {
        List<Task> tasks = new ArrayList<>(requests.size());
        requests.forEach(request -> tasks.add(planner.task(request)));
        router.run(tasks, deadline, false);
        return Collections.unmodifiableList(tasks);
    }

    @Override
    public int groupOf(byte[] key) {
        return topology.groupOf(key);
    }

    @Override
    public Node nodeOf(byte[] key) {
        return topology.nodeOf(topology.groupOf(key));
    }

    @Override
    public List<Node> nodes() {
        return topology.nodes();
    }

    @Override
    public long topologyVersion() {
        return topology instanceof Discovered discovered ? discovered.version() : 0;
    }

    @Override
    public void scanPrefix(byte[] prefix, Consumer<List<byte[]>> action) {
        scanner().scanPrefix(prefix, (node, page) -> action.accept(page));
    }

    @Override
    public Executor executor() {
        return nodes.transport().threads();
    }

    @Override
    public <T> T shared(Class<T> type, Supplier<T> factory) {
        return attachments.get(type, factory);
    }

    @Override
    public void close() {
        attachments.close();
        nodes.close();
    }

    /** Runs a {@link Mode#KEPT} task, and returns its connection. */
    Wire keep(Task task) {
        router.run(task, newDeadline());
        task.value();
        return Objects.requireNonNull(task.kept);
    }

    Deadline newDeadline() {
        return Deadline.after(timeout());
    }

    Groups groups() {
        return groups;
    }

    Planner planner() {
        return planner;
    }

    Router router() {
        return router;
    }
}
