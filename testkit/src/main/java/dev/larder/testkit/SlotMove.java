package dev.larder.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.testkit.internal.net.Port;
import java.util.Arrays;
import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.MigrateParams;

/**
 * A cluster slot on its way to another primary. Until {@link #finish()}, the source answers ASK for keys that it does
 * not have. A command on several keys of which only some have moved gets TRYAGAIN (on Redis 6.2, after an ASK).
 */
public final class SlotMove {
    private static final int KEYS_AT_ONCE = 100;
    private static final int MIGRATE_TIMEOUT_MILLIS = 5_000;

    private final Fleet fleet;
    private final ClusterFormation cluster;
    private final int slot;
    private final RedisServer source;
    private final RedisServer target;

    SlotMove(Fleet fleet, ClusterFormation cluster, int slot, RedisServer target) {
        this.fleet = fleet;
        this.cluster = cluster;
        this.slot = slot;
        this.source = cluster.ownerOf(slot);
        this.target = target;
        if (source.equals(target) || !cluster.primaryOf(fleet.groupOf(target)).equals(target)) {
            throw new IllegalArgumentException(
                    "Slot " + slot + " is on " + source + " and can only move to another primary, not to " + target);
        }
        target.call(jedis -> jedis.clusterSetSlotImporting(slot, cluster.idOf(source)));
        source.call(jedis -> jedis.clusterSetSlotMigrating(slot, cluster.idOf(target)));
    }

    /** The primary that gives up the slot. */
    public RedisServer source() {
        return source;
    }

    /** The primary that gets the slot. */
    public RedisServer target() {
        return target;
    }

    /** Moves these keys of the slot now, and leaves the others where they are. */
    public void moveKeys(String... keys) {
        migrate(Arrays.stream(keys).map(key -> key.getBytes(UTF_8)).toArray(byte[][]::new));
    }

    /** Moves the remaining keys, hands the slot over, and waits until every running node knows. */
    public void finish() {
        for (byte[][] keys = remainingKeys(); keys.length > 0; keys = remainingKeys()) {
            migrate(keys);
        }
        for (RedisServer server : List.of(target, source)) {
            server.call(jedis -> jedis.clusterSetSlotNode(slot, cluster.idOf(target)));
        }
        cluster.awaitOwner(slot, target);
    }

    private byte[][] remainingKeys() {
        try (Jedis jedis = source.client()) {
            return jedis.clusterGetKeysInSlotBinary(slot, KEYS_AT_ONCE).toArray(byte[][]::new);
        }
    }

    private void migrate(byte[][] keys) {
        MigrateParams params = new MigrateParams().replace();
        String password = fleet.plan().password();
        if (password != null) {
            params.auth(password);
        }
        source.call(jedis -> jedis.migrate(Port.HOST, target.port(), 0, MIGRATE_TIMEOUT_MILLIS, params, keys));
    }
}
