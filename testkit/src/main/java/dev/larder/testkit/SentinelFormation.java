package dev.larder.testkit;

import static java.util.stream.Collectors.joining;

import dev.larder.testkit.internal.process.RedisConf;
import dev.larder.testkit.internal.waiting.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/** One primary with its replicas, watched by three sentinels. */
final class SentinelFormation implements Formation {
    private static final String MASTER = Deployment.SENTINEL_MASTER;
    private static final int SENTINELS = 3;
    private static final int QUORUM = 2;
    /** A split vote is repeated after twice this time. */
    private static final int FAILOVER_TIMEOUT_MILLIS = 3_000;

    private final Fleet fleet;

    SentinelFormation(Fleet fleet) {
        this.fleet = fleet;
        fleet.startGroups(1, (port, publicPort) -> List.of("--replica-announce-port " + publicPort));
        HostAndPort primary = fleet.publicAddress(fleet.servers().get(0));
        fleet.servers().stream().skip(1).forEach(replica -> replica.replicaOf(primary));
        for (int i = 0; i < SENTINELS; i++) {
            fleet.startSentinel(sentinelArgs(primary));
        }
        fleet.sentinels().forEach(sentinel -> introduce(sentinel, primary));
    }

    private List<String> sentinelArgs(HostAndPort primary) {
        List<String> args = new ArrayList<>(List.of(
                "--sentinel monitor %s %s %s %s".formatted(MASTER, primary.getHost(), primary.getPort(), QUORUM),
                "--sentinel down-after-milliseconds " + MASTER + " " + Deployment.DOWN_AFTER_MILLIS,
                "--sentinel failover-timeout " + MASTER + " " + FAILOVER_TIMEOUT_MILLIS));
        Fleet.Plan plan = fleet.plan();
        if (plan.password() != null) {
            args.addAll(List.of("--sentinel auth-pass " + MASTER, plan.password()));
        }
        if (plan.sentinelPassword() != null) {
            args.addAll(List.of("--requirepass", plan.sentinelPassword()));
        }
        return args;
    }

    /** Delivers the greeting that the sentinel itself would send only after two seconds. */
    private void introduce(RedisServer sentinel, HostAndPort primary) {
        String id = sentinel.call(Jedis::sentinelMyId);
        String hello = "%s,%s,%s,0,%s,%s,%s,0"
                .formatted(
                        sentinel.address().getHost(),
                        sentinel.port(),
                        id,
                        MASTER,
                        primary.getHost(),
                        primary.getPort());
        fleet.sentinels().stream()
                .filter(other -> !other.equals(sentinel))
                .forEach(other -> other.call(jedis -> jedis.publish("__sentinel__:hello", hello)));
    }

    @Override
    public String hocon() {
        String nodes = fleet.sentinels().stream()
                .map(sentinel -> "\"" + sentinel.address() + "\"")
                .collect(joining(", "));
        String password = fleet.plan().sentinelPassword();
        return "topology = sentinel\nnodes = [" + nodes + "]\nsentinel.master = " + MASTER + "\n"
                + (password == null ? "" : "sentinel.password = " + RedisConf.quote(password) + "\n");
    }

    @Override
    public RedisServer primaryOf(List<RedisServer> group) {
        return primaryNamedBy(runningSentinels().get(0));
    }

    private RedisServer primaryNamedBy(RedisServer sentinel) {
        int port = Integer.parseInt(sentinel.call(jedis -> jedis.sentinelGetMasterAddrByName(MASTER))
                .get(1));
        return fleet.servers().stream()
                .filter(server -> fleet.publicAddress(server).getPort() == port)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(sentinel + " names an unknown primary on port " + port));
    }

    private List<RedisServer> runningSentinels() {
        List<RedisServer> running =
                fleet.sentinels().stream().filter(RedisServer::isRunning).toList();
        if (running.isEmpty()) {
            throw new IllegalStateException("No sentinel is running");
        }
        return running;
    }

    @Override
    public RedisServer awaitFailover(RedisServer oldPrimary) {
        Await.until(
                "the sentinels have replaced " + oldPrimary,
                () -> runningSentinels().stream().map(this::primaryNamedBy).noneMatch(oldPrimary::equals));
        return primaryOf(fleet.servers());
    }

    @Override
    public void beginFailover(RedisServer primary, RedisServer replica) {
        String port = Integer.toString(fleet.publicAddress(primary).getPort());
        // A sentinel gives a failover up if the replica is slow to answer, so it may have to be asked again.
        Await.until(
                "a sentinel has replaced " + primary,
                () -> runningSentinels().get(0).call(jedis -> {
                    Map<String, String> master = jedis.sentinelMaster(MASTER);
                    boolean replaced = !port.equals(master.get("port"));
                    if (!replaced && !master.getOrDefault("flags", "").contains("failover_in_progress")) {
                        jedis.sentinelFailover(MASTER);
                    }
                    return replaced;
                }));
    }

    @Override
    public void awaitWhole() {
        Await.until("the sentinels agree and see every node", this::isSettled);
        RedisServer primary = primaryOf(fleet.servers());
        // The sentinels would demote a returning primary too, but only after eight seconds.
        fleet.servers().stream()
                .filter(server -> !server.equals(primary))
                .forEach(server -> server.replicaOf(fleet.publicAddress(primary)));
    }

    private boolean isSettled() {
        RedisServer primary = primaryOf(fleet.servers());
        return primary.replication("role").equals("master")
                && fleet.sentinels().stream()
                        .allMatch(sentinel ->
                                primaryNamedBy(sentinel).equals(primary) && sentinel.call(this::seesAllWell));
    }

    private boolean seesAllWell(Jedis sentinel) {
        return count(List.of(sentinel.sentinelMaster(MASTER)), "master") == 1
                && count(sentinel.sentinelReplicas(MASTER), "slave")
                        == fleet.plan().replicas()
                && count(sentinel.sentinelSentinels(MASTER), "sentinel") == SENTINELS - 1;
    }

    /** Any trouble shows as a further flag. */
    private static long count(List<Map<String, String>> instances, String onlyFlag) {
        return instances.stream()
                .filter(instance -> onlyFlag.equals(instance.get("flags")))
                .count();
    }
}
