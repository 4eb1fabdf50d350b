package dev.larder.core.internal.topology;

import dev.larder.core.NotSentException;
import dev.larder.core.internal.node.Nodes;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.wire.Fault;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Node;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Redis Cluster: a group is a slot.
 *
 * <p>Callers read {@code owners} without a lock. One thread reads the slot map, at an interval and soon after a
 * failure; a caller that is redirected corrects its slot at once. Both change the state under {@code lock}, and do no
 * I/O there.
 */
public final class Cluster implements Discovered {

    private static final Logger log = LoggerFactory.getLogger(Cluster.class);
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(20);

    private final Nodes nodes;
    private final SlotMapSource source;
    private final AtomicReferenceArray<ServerNode> owners = new AtomicReferenceArray<>(Protocol.CLUSTER_HASHSLOTS);
    private final AtomicLong version = new AtomicLong();
    private volatile List<Node> primaries = List.of();
    private volatile @Nullable RuntimeException lastFailure;

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<HostAndPort, ServerNode> byAddress = new LinkedHashMap<>();

    // What redirections have said since the map that is being read was asked for, and is therefore newer.
    private final BitSet redirectedSlots = new BitSet();
    private final Set<HostAndPort> redirectedTo = new HashSet<>();

    // Messages to the refreshing thread.
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicReference<HostAndPort> bestInformed = new AtomicReference<>();
    private final AtomicReference<HostAndPort> suspected = new AtomicReference<>();
    private final AtomicReference<CompletableFuture<Void>> nextRefresh =
            new AtomicReference<>(new CompletableFuture<>());

    private Cluster(Nodes nodes, List<HostAndPort> seeds) {
        this.nodes = nodes;
        this.source = new SlotMapSource(nodes.transport(), seeds);
    }

    /** Returns after a first attempt to read the map; throws if the seeds answered and refused. */
    static Cluster start(Nodes nodes, List<HostAndPort> seeds, Duration interval) {
        Cluster cluster = new Cluster(nodes, seeds);
        cluster.refresh();
        RuntimeException failure = cluster.lastFailure;
        if (failure != null && Fault.isRejection(failure)) {
            throw failure;
        }
        nodes.transport().threads().start("cluster", () -> cluster.keepRefreshing(interval));
        return cluster;
    }

    @Override
    public int groupOf(byte[] key) {
        return JedisClusterCRC16.getSlot(key);
    }

    @Override
    public int groupOf(String key) {
        return JedisClusterCRC16.getSlot(key);
    }

    @Override
    public Node nodeOf(int slot) {
        ServerNode owner = owners.get(slot);
        if (owner == null) {
            wakeUp();
            RuntimeException cause = lastFailure;
            String why = cause == null ? "" : "; " + cause.getMessage();
            throw new NotSentException("the cluster", "no node is known to serve slot " + slot + why, cause);
        }
        return owner;
    }

    @Override
    public List<Node> nodes() {
        return primaries;
    }

    @Override
    public void suspect(Node node) {
        suspected.set(node.address());
        wakeUp();
    }

    @Override
    public long version() {
        return version.get();
    }

    /** Returns the node that a redirection by {@code from} names, and remembers it if the slot has {@code moved}. */
    public ServerNode follow(Node from, HostAndPort target, int slot, boolean moved) {
        HostAndPort address = SlotMap.orSameHost(target, from.address());
        lock.lock();
        try {
            ServerNode node = nodeAt(address);
            redirectedTo.add(address);
            if (moved) {
                redirectedSlots.set(slot);
                assign(slot, node);
                bestInformed.set(address);
                wakeUp();
            }
            return node;
        } finally {
            lock.unlock();
        }
    }

    /** Returns once the map has been read afresh. */
    public void awaitRefresh(Deadline deadline) {
        CompletableFuture<Void> refresh = Objects.requireNonNull(nextRefresh.get());
        wakeUps.release();
        try {
            refresh.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw new NotSentException("the cluster", "its slot map cannot be read", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new NotSentException("the cluster", "the caller was interrupted", e);
        }
    }

    private void wakeUp() {
        if (wakeUps.availablePermits() == 0) {
            wakeUps.release();
        }
    }

    private void keepRefreshing(Duration interval) {
        try {
            while (!nodes.transport().isClosed()) {
                TimeUnit.NANOSECONDS.sleep(SHORTEST_INTERVAL.toNanos());
                if (wakeUps.tryAcquire(interval.toNanos(), TimeUnit.NANOSECONDS)) {
                    wakeUps.drainPermits();
                }
                refresh();
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private void refresh() {
        CompletableFuture<Void> done = nextRefresh.getAndSet(new CompletableFuture<>());
        try {
            forgetRedirections();
            HostAndPort suspect = suspected.getAndSet(null);
            if (suspect != null) {
                source.avoid(suspect);
            }
            HostAndPort informed = bestInformed.getAndSet(null);
            if (informed != null && !informed.equals(suspect)) {
                source.prefer(informed);
            }
            apply(source.read());
            lastFailure = null;
            done.complete(null);
        } catch (RuntimeException e) {
            log.debug("Cannot read the slot map", e);
            lastFailure = e;
            done.completeExceptionally(e);
        }
    }

    private void forgetRedirections() {
        lock.lock();
        try {
            redirectedSlots.clear();
            redirectedTo.clear();
        } finally {
            lock.unlock();
        }
    }

    private void apply(SlotMap map) {
        lock.lock();
        try {
            map.primaries().forEach(this::nodeAt);
            for (SlotMap.Range range : map.ranges()) {
                ServerNode owner = nodeAt(range.owner());
                for (int slot = range.first(); slot <= range.last(); slot++) {
                    if (!redirectedSlots.get(slot)) {
                        assign(slot, owner);
                    }
                }
            }
            for (ServerNode node : List.copyOf(byAddress.values())) {
                if (!map.primaries().contains(node.address()) && !redirectedTo.contains(node.address())) {
                    remove(node);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private void assign(int slot, ServerNode owner) {
        if (!owner.equals(owners.get(slot))) {
            owners.set(slot, owner);
            version.incrementAndGet();
        }
    }

    private ServerNode nodeAt(HostAndPort address) {
        ServerNode node = byAddress.get(address);
        if (node == null) {
            node = nodes.create(address);
            byAddress.put(address, node);
            publishPrimaries();
        }
        return node;
    }

    private void remove(ServerNode node) {
        log.info("{} is no longer a primary of the cluster", node.name());
        byAddress.remove(node.address());
        for (int slot = 0; slot < owners.length(); slot++) {
            owners.compareAndSet(slot, node, null);
        }
        publishPrimaries();
        nodes.retire(node);
    }

    private void publishPrimaries() {
        primaries = List.copyOf(byAddress.values());
        version.incrementAndGet();
    }
}
