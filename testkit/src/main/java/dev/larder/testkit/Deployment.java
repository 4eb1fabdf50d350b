package dev.larder.testkit;

import dev.larder.testkit.internal.process.RedisConf;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Real servers, wired up as one of the topologies that Larder runs on. Sentinel and Cluster take a node for dead after
 * two seconds. A wait that is not met in 45 s throws {@link IllegalStateException}.
 */
public final class Deployment implements AutoCloseable {
    /** The name under which the sentinels know their primary. */
    public static final String SENTINEL_MASTER = "shop";

    /** Long enough that a busy machine does not look like a dead node. */
    static final int DOWN_AFTER_MILLIS = 2_000;

    private static final int SHARDS = 3;

    private final Kind kind;
    private final Fleet fleet;
    private final Formation formation;

    /** A topology. */
    public enum Kind {
        /** One primary. */
        STANDALONE,
        /** One primary, at least one replica, and three sentinels. */
        SENTINEL,
        /** A Redis Cluster of three primaries, which goes on serving the other slots when one of them is down. */
        CLUSTER,
        /** Three independent primaries: the shards a, b and c. */
        SHARDED
    }

    private Deployment(Kind kind, Fleet fleet) {
        this.kind = kind;
        this.fleet = fleet;
        formation = switch (kind) {
            case STANDALONE -> new FixedFormation(fleet, 1);
            case SENTINEL -> new SentinelFormation(fleet);
            case CLUSTER -> new ClusterFormation(fleet, SHARDS);
            case SHARDED -> new FixedFormation(fleet, SHARDS);
        };
        formation.awaitWhole();
    }

    /** Starts a deployment, without replicas unless it is Sentinel, with these extra arguments for its data nodes. */
    public static Deployment start(Kind kind, String... redisArgs) {
        return builder(kind).redisArgs(redisArgs).start();
    }

    /** Starts a deployment with one replica for each primary. */
    public static Deployment startWithReplicas(Kind kind, String... redisArgs) {
        return builder(kind).replicas(1).redisArgs(redisArgs).start();
    }

    /** Describes a deployment that needs passwords, proxies or more replicas. */
    public static Builder builder(Kind kind) {
        return new Builder(kind);
    }

    /** The topology. */
    public Kind kind() {
        return kind;
    }

    /** The contents of a {@code larder.redis} section that connects to this deployment, passwords included. */
    public String hocon() {
        String password = fleet.plan().password();
        return formation.hocon() + (password == null ? "" : "password = " + RedisConf.quote(password) + "\n");
    }

    /** The current primaries, in a fixed order of shards. A dead one is listed until another has taken over. */
    public List<RedisServer> primaries() {
        return fleet.groups().stream().map(formation::primaryOf).toList();
    }

    /** Every data node, primary or replica, running or not. */
    public List<RedisServer> servers() {
        return fleet.servers();
    }

    /** The sentinels; empty for other kinds. */
    public List<RedisServer> sentinels() {
        return fleet.sentinels();
    }

    /** Another node of the primary's shard, a running one if there is one. */
    public RedisServer replicaOf(RedisServer primary) {
        List<RedisServer> others = new ArrayList<>(fleet.groupOf(primary));
        others.remove(primary);
        if (others.isEmpty()) {
            throw new IllegalStateException(primary + " has no replica; use Deployment.startWithReplicas");
        }
        return others.stream().filter(RedisServer::isRunning).findFirst().orElse(others.get(0));
    }

    /** The primary that serves the key. On shards the client decides that, so there the key must exist. */
    public RedisServer primaryOf(String key) {
        return switch (kind) {
            case STANDALONE, SENTINEL -> primaries().get(0);
            case CLUSTER -> cluster().ownerOf(JedisClusterCRC16.getSlot(key));
            case SHARDED ->
                primaries().stream()
                        .filter(shard -> shard.isRunning() && shard.call(jedis -> jedis.exists(key)))
                        .findFirst()
                        .orElseThrow(() -> new IllegalStateException("No running shard has the key '" + key + "'"));
        };
    }

    /** The proxy through which clients reach a data node of a {@linkplain Builder#proxied() proxied} deployment. */
    public FaultProxy proxyOf(RedisServer server) {
        return fleet.proxyOf(server);
    }

    /** The proxies of a {@linkplain Builder#proxied() proxied} deployment, in the order of {@link #servers()}. */
    public List<FaultProxy> proxies() {
        return servers().stream().map(fleet::proxyOf).toList();
    }

    /** Deletes every key on every primary. */
    public void flushAll() {
        primaries().forEach(primary -> primary.call(Jedis::flushAll));
    }

    /**
     * Waits until a replica has taken over from a primary that was killed or frozen, and returns it.
     *
     * <p>Standalone and sharded deployments elect nobody, so there this call promotes the most up-to-date replica. If
     * they are proxied, the address that clients know then leads to it; otherwise {@link #hocon()} changes.
     */
    public RedisServer awaitFailover(RedisServer deadPrimary) {
        if (fleet.groupOf(deadPrimary).size() == 1) {
            throw new IllegalStateException(deadPrimary + " has no replica; use Deployment.startWithReplicas");
        }
        return formation.awaitFailover(deadPrimary);
    }

    /**
     * Makes a running primary change places with a replica, waits until the deployment is whole, and returns the new
     * primary. Sentinel does not stop the old primary first, so there its last writes can be lost.
     */
    public RedisServer failover(RedisServer primary) {
        if (!primaries().contains(primary)) {
            throw new IllegalArgumentException(primary + " is not a primary of this deployment");
        }
        formation.beginFailover(primary, replicaOf(primary));
        RedisServer successor = awaitFailover(primary);
        awaitWhole();
        return successor;
    }

    /**
     * Waits until all nodes agree on their roles and every replica follows its primary, as after a restart.
     *
     * @throws IllegalStateException if a node is dead or frozen
     */
    public void awaitWhole() {
        List<RedisServer> down =
                processes().filter(server -> !server.isRunning()).toList();
        if (!down.isEmpty()) {
            throw new IllegalStateException("Restart or thaw " + down + " first");
        }
        formation.awaitWhole();
    }

    /** Heals the proxies, thaws frozen nodes, restarts dead ones, and waits until the deployment is whole. */
    public void heal() {
        if (fleet.plan().proxied()) {
            proxies().forEach(FaultProxy::heal);
        }
        processes().forEach(RedisServer::revive);
        awaitWhole();
    }

    Stream<RedisServer> processes() {
        return Stream.concat(servers().stream(), sentinels().stream());
    }

    /** Starts to move a cluster's slot to another primary, and moves no key yet. */
    public SlotMove beginSlotMove(int slot, RedisServer target) {
        return new SlotMove(fleet, cluster(), slot, target);
    }

    /** Starts to move the key's slot to another primary, and moves no key yet. */
    public SlotMove beginSlotMove(String key, RedisServer target) {
        return beginSlotMove(JedisClusterCRC16.getSlot(key), target);
    }

    /** Starts to move the key's slot to the next primary, and moves no key yet. */
    public SlotMove beginSlotMove(String key) {
        List<RedisServer> primaries = primaries();
        int owner = primaries.indexOf(cluster().ownerOf(JedisClusterCRC16.getSlot(key)));
        return beginSlotMove(key, primaries.get((owner + 1) % primaries.size()));
    }

    /** Moves a cluster's slot, with its keys, to another primary. */
    public void moveSlot(int slot, RedisServer target) {
        beginSlotMove(slot, target).finish();
    }

    /** Moves the key's slot, with all its keys, to another primary. */
    public void moveSlot(String key, RedisServer target) {
        beginSlotMove(key, target).finish();
    }

    /** Moves the key's slot, with all its keys, to the next primary, and returns that one. */
    public RedisServer moveSlot(String key) {
        SlotMove move = beginSlotMove(key);
        move.finish();
        return move.target();
    }

    private ClusterFormation cluster() {
        if (formation instanceof ClusterFormation cluster) {
            return cluster;
        }
        throw new IllegalStateException("Only a cluster has slots to move, and this deployment is " + kind);
    }

    /** Ends every process and proxy, and removes their folders. */
    @Override
    public void close() {
        fleet.close();
    }

    @Override
    public String toString() {
        return kind.toString();
    }

    /** Describes a deployment. */
    public static final class Builder {
        private final Kind kind;
        private final List<String> redisArgs = new ArrayList<>();
        private int replicas;
        private boolean proxied;
        private @Nullable String password;
        private @Nullable String sentinelPassword;

        private Builder(Kind kind) {
            this.kind = kind;
            replicas = fewestReplicas();
        }

        private int fewestReplicas() {
            return kind == Kind.SENTINEL ? 1 : 0;
        }

        /** How many replicas each primary has: none by default, but at least one under Sentinel. */
        public Builder replicas(int count) {
            if (count < fewestReplicas()) {
                throw new IllegalArgumentException(
                        "replicas must be at least " + fewestReplicas() + " for " + kind + ", not " + count);
            }
            replicas = count;
            return this;
        }

        /** Adds arguments for the data nodes, as for {@link RedisServer#start}. */
        public Builder redisArgs(String... args) {
            RedisConf.check(List.of(args));
            redisArgs.addAll(List.of(args));
            return this;
        }

        /** The password of the data nodes. */
        public Builder password(String password) {
            this.password = password;
            return this;
        }

        /** The password of the sentinels. */
        public Builder sentinelPassword(String password) {
            if (kind != Kind.SENTINEL) {
                throw new IllegalArgumentException("A " + kind + " deployment has no sentinels");
            }
            sentinelPassword = password;
            return this;
        }

        /**
         * Puts a {@link FaultProxy} before each data node, and gives out only the proxies' addresses. Under Sentinel
         * and Cluster, replication passes through the primary's proxy too, and so do the sentinels' checks. The
         * cluster bus does not.
         */
        public Builder proxied() {
            proxied = true;
            return this;
        }

        /** Starts the servers and waits until the deployment is whole. Leaves nothing behind if that fails. */
        public Deployment start() {
            Fleet fleet =
                    new Fleet(new Fleet.Plan(replicas, proxied, List.copyOf(redisArgs), password, sentinelPassword));
            try {
                return new Deployment(kind, fleet);
            } catch (RuntimeException e) {
                fleet.close();
                throw e;
            }
        }
    }
}
