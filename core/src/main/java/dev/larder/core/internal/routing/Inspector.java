package dev.larder.core.internal.routing;

import dev.larder.core.NodeHealth;
import dev.larder.core.NodeHealth.Persistence;
import dev.larder.core.NodeHealth.Role;
import dev.larder.core.NodeStats;
import dev.larder.core.internal.node.Counters;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Info;
import dev.larder.core.spi.Reply;
import dev.larder.core.spi.Request;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/** Reports on a client's nodes. */
public record Inspector(Client client) {

    public List<NodeStats> stats() {
        return client.nodes().stream().map(node -> stats((ServerNode) node)).toList();
    }

    public List<NodeHealth> health() {
        return client.registry().onEach(Splitter.allNodes(client.groups().topology()), this::health);
    }

    private static NodeStats stats(ServerNode node) {
        Counters counters = node.counters();
        return new NodeStats(
                node.name(),
                counters.pooled().sum(),
                counters.shared().sum(),
                counters.retries().sum(),
                counters.notSent().sum(),
                counters.outcomeUnknown().sum(),
                node.pool().getNumActive(),
                node.pool().getNumIdle(),
                node.pool().getNumWaiters(),
                node.queued());
    }

    /** The PING goes second, so that its time does not include connecting. */
    private NodeHealth health(ServerNode node) {
        Deadline deadline = client.newDeadline();
        List<Reply> replies = client.callAll(
                Stream.of(new CommandArguments(Command.INFO), configGet("save"), configGet("appendfsync"))
                        .map(command -> Request.of(command).on(node))
                        .toList(),
                deadline);
        long start = System.nanoTime();
        Reply ping = client.call(Request.of(new CommandArguments(Command.PING)).on(node), deadline);
        Duration latency = Duration.ofNanos(System.nanoTime() - start);
        Reply info = replies.get(0);
        return new NodeHealth(
                stats(node),
                succeeded(info).map(reply -> describe(new Info(reply.value()), replies.get(1), replies.get(2))),
                succeeded(ping).map(reply -> latency),
                Optional.ofNullable(info.failure() != null ? info.failure() : ping.failure())
                        .map(Throwable::getMessage));
    }

    private static NodeHealth.Server describe(Info info, Reply save, Reply fsync) {
        return new NodeHealth.Server(
                info.get("redis_version"),
                info.get("role").equals("master") ? Role.PRIMARY : Role.REPLICA,
                Integer.parseInt("0" + info.get("connected_slaves")),
                new Persistence(
                        setting(save),
                        Instant.ofEpochSecond(Long.parseLong("0" + info.get("rdb_last_save_time"))),
                        info.get("rdb_last_bgsave_status").equals("ok"),
                        info.get("aof_enabled").equals("1"),
                        setting(fsync),
                        info.get("maxmemory_policy")));
    }

    private static CommandArguments configGet(String name) {
        return new CommandArguments(Command.CONFIG).add("GET").add(name);
    }

    private static Optional<String> setting(Reply configGet) {
        return succeeded(configGet)
                .flatMap(reply -> BuilderFactory.STRING_LIST.build(reply.value()).stream()
                        .skip(1)
                        .findFirst());
    }

    private static Optional<Reply> succeeded(Reply reply) {
        return reply.failure() == null ? Optional.of(reply) : Optional.empty();
    }
}
