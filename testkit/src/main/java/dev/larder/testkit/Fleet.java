package dev.larder.testkit;

import dev.larder.testkit.internal.net.Port;
import dev.larder.testkit.internal.waiting.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** Owns a deployment's processes and proxies. Data nodes come in groups: a primary and its replicas. */
final class Fleet implements AutoCloseable {
    private final Plan plan;
    private final List<List<RedisServer>> groups = new CopyOnWriteArrayList<>();
    private final List<RedisServer> sentinels = new CopyOnWriteArrayList<>();
    private final Map<RedisServer, FaultProxy> proxies = new ConcurrentHashMap<>();

    /** What was asked for. */
    record Plan(
            int replicas,
            boolean proxied,
            List<String> redisArgs,
            @Nullable String password,
            @Nullable String sentinelPassword) {}

    /** The arguments that make a node part of its deployment. */
    interface NodeArgs {
        List<String> of(int port, int publicPort);
    }

    Fleet(Plan plan) {
        this.plan = plan;
    }

    Plan plan() {
        return plan;
    }

    /** Starts nodes that know nothing of each other yet. The first of each group is meant to be its primary. */
    void startGroups(int count, NodeArgs nodeArgs) {
        for (int i = 0; i < count; i++) {
            List<RedisServer> group = new CopyOnWriteArrayList<>();
            groups.add(group);
            while (group.size() <= plan.replicas()) {
                startNode(group, nodeArgs);
            }
        }
    }

    private void startNode(List<RedisServer> group, NodeArgs nodeArgs) {
        Port front = plan.proxied() ? Port.reserve() : null;
        try {
            RedisServer server = RedisServer.start(
                    port -> withCommonArgs(nodeArgs.of(port, front == null ? port : front.number())), false, null);
            group.add(server);
            if (front != null) {
                proxies.put(server, new FaultProxy(front, server.address()));
            }
        } catch (RuntimeException e) {
            if (front != null) {
                front.close();
            }
            throw e;
        }
    }

    private List<String> withCommonArgs(List<String> own) {
        List<String> args = new ArrayList<>(own);
        if (plan.password() != null) {
            args.addAll(RedisServer.passwordArgs(plan.password()));
        }
        args.addAll(plan.redisArgs());
        return args;
    }

    void startSentinel(List<String> args) {
        sentinels.add(RedisServer.start(port -> args, true, null));
    }

    List<List<RedisServer>> groups() {
        return groups;
    }

    List<RedisServer> groupOf(RedisServer server) {
        return groups.stream()
                .filter(group -> group.contains(server))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(server + " is not a data node of this deployment"));
    }

    List<RedisServer> servers() {
        return groups.stream().flatMap(List::stream).toList();
    }

    List<RedisServer> sentinels() {
        return List.copyOf(sentinels);
    }

    FaultProxy proxyOf(RedisServer server) {
        FaultProxy proxy = proxies.get(server);
        if (proxy == null) {
            throw new IllegalStateException(
                    server + " has no proxy; a proxied() deployment has one for each data node");
        }
        return proxy;
    }

    /** The address that clients are given. */
    HostAndPort publicAddress(RedisServer server) {
        return plan.proxied() ? proxyOf(server).address() : server.address();
    }

    /** Lets each of two nodes be reached at the other's public address. */
    void swapProxies(RedisServer one, RedisServer other) {
        proxies.put(one, Objects.requireNonNull(proxies.put(other, proxyOf(one))));
        proxyOf(one).redirect(one.address());
        proxyOf(other).redirect(other.address());
    }

    void awaitReplication(RedisServer primary) {
        for (RedisServer member : groupOf(primary)) {
            if (!member.equals(primary)) {
                Await.until(member + " replicates " + primary, () -> member.receivesFrom(primary.address()));
            }
        }
    }

    @Override
    public void close() {
        sentinels.forEach(RedisServer::close);
        proxies.values().forEach(FaultProxy::close);
        servers().forEach(RedisServer::close);
    }
}
