package dev.larder.testkit;

import static java.util.stream.Collectors.joining;

import dev.larder.testkit.internal.net.Port;
import dev.larder.testkit.internal.waiting.Await;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/** A Redis Cluster whose primaries start with equal ranges of slots. */
final class ClusterFormation implements Formation {
    private final Fleet fleet;
    private final Map<RedisServer, String> ids = new HashMap<>();

    ClusterFormation(Fleet fleet, int primaries) {
        this.fleet = fleet;
        fleet.startGroups(primaries, ClusterFormation::nodeArgs);
        List<RedisServer> servers = fleet.servers();
        for (RedisServer server : servers) {
            ids.put(server, server.call(Jedis::clusterMyId));
            server.call(jedis -> jedis.clusterSetConfigEpoch(servers.indexOf(server) + 1L));
        }
        for (int i = 0; i < primaries; i++) {
            int[] slots = IntStream.range(
                            Protocol.CLUSTER_HASHSLOTS * i / primaries,
                            Protocol.CLUSTER_HASHSLOTS * (i + 1) / primaries)
                    .toArray();
            fleet.groups().get(i).get(0).call(jedis -> jedis.clusterAddSlots(slots));
        }
        // Every pair meets, which is quicker than gossip.
        for (RedisServer server : servers) {
            servers.subList(0, servers.indexOf(server))
                    .forEach(other -> server.call(jedis -> jedis.clusterMeet(Port.HOST, other.port())));
        }
        for (List<RedisServer> group : fleet.groups()) {
            group.stream().skip(1).forEach(replica -> attach(replica, group.get(0)));
        }
    }

    private static List<String> nodeArgs(int port, int publicPort) {
        return List.of(
                "--cluster-enabled yes",
                "--cluster-node-timeout " + Deployment.DOWN_AFTER_MILLIS,
                "--cluster-require-full-coverage no",
                "--cluster-replica-validity-factor 0",
                "--cluster-allow-replica-migration no",
                "--cluster-announce-ip " + Port.HOST,
                "--cluster-announce-port " + publicPort,
                "--cluster-announce-bus-port " + (port + Port.BUS_OFFSET));
    }

    private void attach(RedisServer replica, RedisServer primary) {
        Await.until(
                replica + " knows " + primary,
                () -> replica.call(jedis -> jedis.clusterReplicate(idOf(primary)))
                        .equals("OK"));
    }

    String idOf(RedisServer server) {
        return Objects.requireNonNull(ids.get(server));
    }

    @Override
    public String hocon() {
        return fleet.servers().stream()
                .map(server -> "\"" + fleet.publicAddress(server) + "\"")
                .collect(joining(", ", "topology = cluster\nnodes = [", "]\n"));
    }

    /** After a failover the old primary is still flagged as one until it returns, but has the lower epoch. */
    @Override
    public RedisServer primaryOf(List<RedisServer> group) {
        List<RedisServer> witnesses = running(group).isEmpty() ? running(fleet.servers()) : running(group);
        RedisServer primary = group.get(0);
        long highest = -1;
        for (RedisServer witness : witnesses) {
            ClusterView view = ClusterView.from(witness);
            for (RedisServer member : group) {
                long epoch = view.epochAsPrimary(idOf(member));
                if (epoch > highest) {
                    highest = epoch;
                    primary = member;
                }
            }
        }
        return primary;
    }

    RedisServer ownerOf(int slot) {
        return running(fleet.servers()).stream()
                .map(ClusterView::from)
                .flatMap(view -> fleet.servers().stream().filter(server -> view.owns(idOf(server), slot)))
                .findFirst()
                .map(owner -> primaryOf(fleet.groupOf(owner)))
                .orElseThrow(() -> new IllegalStateException("No running node knows an owner of slot " + slot));
    }

    @Override
    public RedisServer awaitFailover(RedisServer oldPrimary) {
        List<RedisServer> group = fleet.groupOf(oldPrimary);
        Await.until("the cluster has replaced " + oldPrimary, () -> {
            RedisServer primary = primaryOf(group);
            return !primary.equals(oldPrimary)
                    && running(fleet.servers()).stream()
                            .allMatch(server ->
                                    isUp(server) && ClusterView.from(server).hasSlots(idOf(primary)));
        });
        return primaryOf(group);
    }

    @Override
    public void beginFailover(RedisServer primary, RedisServer replica) {
        replica.call(Jedis::clusterFailover);
    }

    @Override
    public void awaitWhole() {
        Await.until("the cluster's nodes agree and are well", this::isSettled);
        fleet.groups().forEach(group -> fleet.awaitReplication(primaryOf(group)));
    }

    private boolean isSettled() {
        List<ClusterView> views =
                fleet.servers().stream().map(ClusterView::from).toList();
        return views.stream()
                        .allMatch(view -> view.isWell(ids.size(), fleet.groups().size()))
                && views.stream().map(ClusterView::layout).distinct().count() == 1
                && fleet.servers().stream().allMatch(ClusterFormation::isUp);
    }

    /** Waits until replicas too, which learn it by gossip, know who has the slot. */
    void awaitOwner(int slot, RedisServer owner) {
        Await.until(
                "every node knows that " + owner + " has slot " + slot,
                () -> running(fleet.servers()).stream()
                        .allMatch(server -> ClusterView.from(server).owns(idOf(owner), slot)));
    }

    private static boolean isUp(RedisServer server) {
        return server.call(Jedis::clusterInfo).contains("cluster_state:ok");
    }

    private static List<RedisServer> running(List<RedisServer> servers) {
        return servers.stream().filter(RedisServer::isRunning).toList();
    }
}
