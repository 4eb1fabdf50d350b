package dev.larder.core.internal.node;

import dev.larder.core.internal.wire.Endpoint;
import dev.larder.core.internal.wire.Fault;
import dev.larder.core.internal.wire.Transport;
import dev.larder.core.spi.Node;
import dev.larder.core.spi.NodeFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.HostAndPort;

/** Makes a client's nodes, and closes each when it leaves the topology or the client closes. Thread-safe. */
public final class Nodes implements NodeFactory, AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(Nodes.class);

    private final Transport transport;
    private final Set<ServerNode> open = ConcurrentHashMap.newKeySet();
    private final Map<String, Counters> counters = new ConcurrentHashMap<>();
    private final List<BiConsumer<String, Counters>> observers = new CopyOnWriteArrayList<>();
    private volatile boolean closed;

    public Nodes(Transport transport) {
        this.transport = transport;
    }

    public Transport transport() {
        return transport;
    }

    @Override
    public ServerNode create(HostAndPort address) {
        return add(new Endpoint(transport, address));
    }

    @Override
    public ServerNode create(String name, HostAndPort address, Login login, Check check) {
        Login signIn = login.user() == null && login.password() == null
                ? transport.options().login()
                : login;
        return add(new Endpoint(
                transport, name, address, new Login(signIn.user(), signIn.password(), login.database()), check));
    }

    /** Connects to each node, so that a wrong password shows at once. A node that is merely down is only logged. */
    public void greet(List<Node> nodes) {
        List<@Nullable Fault> faults = onEach(nodes, node -> node.pool().warmUp(1));
        for (int i = 0; i < nodes.size(); i++) {
            Fault fault = faults.get(i);
            if (fault != null && fault.kind() == Fault.Kind.REJECTED) {
                throw fault.toException(nodes.get(i).name());
            } else if (fault != null) {
                log.warn("{} is not available yet: {}", nodes.get(i).name(), fault.getMessage());
            }
        }
    }

    /** Does bounded work for all nodes at once, so that slow ones do not add up. */
    public <T extends @Nullable Object> List<T> onEach(List<Node> nodes, Function<ServerNode, T> work) {
        if (closed) {
            throw new IllegalStateException("This Redis client is closed");
        }
        List<CompletableFuture<T>> results = nodes.stream()
                .map(node -> CompletableFuture.supplyAsync(() -> work.apply((ServerNode) node), transport.threads()))
                .toList();
        return results.stream().map(CompletableFuture::join).toList();
    }

    /** Sends the node no more calls, and closes it once those under way have had their time. */
    public void retire(ServerNode node) {
        node.retire();
        try {
            transport.threads().execute(() -> {
                try {
                    TimeUnit.NANOSECONDS.sleep(transport.timeout().toNanos());
                } catch (InterruptedException closing) {
                    Thread.currentThread().interrupt();
                }
                node.close();
                open.remove(node);
            });
        } catch (RejectedExecutionException closing) {
            node.close();
        }
    }

    /** Tells {@code observer} of every node name, past and future, perhaps more than once. */
    public void observe(BiConsumer<String, Counters> observer) {
        observers.add(observer);
        counters.forEach(observer);
    }

    @Override
    public void close() {
        closed = true;
        transport.watchdog().close();
        open.forEach(ServerNode::close);
        transport.close();
    }

    private ServerNode add(Endpoint endpoint) {
        ServerNode node = new ServerNode(endpoint, counters.computeIfAbsent(endpoint.name(), name -> new Counters()));
        open.add(node);
        if (closed) {
            node.close();
        }
        observers.forEach(observer -> observer.accept(node.name(), node.counters()));
        return node;
    }
}
