package dev.larder.sharding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.core.RedisSettings;
import dev.larder.sharding.internal.placement.JedisRing;
import dev.larder.sharding.internal.placement.Modulo;
import dev.larder.sharding.internal.placement.SlotTable;
import dev.larder.sharding.internal.topology.ShardingSettings;
import java.util.List;

/**
 * Maps a key to one of a list of shards. It needs no server.
 *
 * <p>To supply your own, name its class in {@code sharding.strategy} and give it a public constructor that takes a
 * {@code List<Shard>}. It must be thread-safe, accept any key, and give a key the same answer in every process for as
 * long as there is data. The client asks it about every key as bytes. For Larder's own {@code larder:{name}:...} keys
 * it asks about {@code name} alone, which keeps an inventory together; the strategies made here do the same.
 *
 * <p>The factories throw {@code IllegalArgumentException} if no shard has any weight, or two have the same name.
 */
@FunctionalInterface
public interface ShardingStrategy {

    /** Returns the position, in the list of shards, of the one that holds {@code key}. */
    int shardOf(byte[] key);

    /** Returns the same as for the key's UTF-8 bytes, except on a Jedis ring with key tags. */
    default int shardOf(String key) {
        return shardOf(key.getBytes(UTF_8));
    }

    /**
     * Returns what the shards' layout records call this strategy: by default, its class's name. Override it to keep
     * the name when the class is renamed, and change it whenever the placement changes.
     */
    default String id() {
        return getClass().getName();
    }

    /**
     * Returns the default strategy: Redis Cluster's slots and <code>{tag}</code> rule, with the slots shared out by the
     * shards' names and weights. Their order does not matter, and each needs a name.
     */
    static ShardingStrategy slots(List<Shard> shards) {
        return new SlotTable(shards);
    }

    /**
     * Returns {@code (key.hashCode() & Integer.MAX_VALUE) % n} in list order, where a shard counts as many times as its
     * weight. Bytes are read as UTF-8.
     */
    static ShardingStrategy modulo(List<Shard> shards) {
        return new Modulo(shards);
    }

    /** Returns the ring of {@code ShardedJedis} up to Jedis 2.9. */
    static ShardingStrategy jedis29(List<Shard> shards, RingOptions options) {
        return new JedisRing(JedisRing.Version.V2_9, shards, options);
    }

    /** Returns the ring of {@code ShardedJedis} in Jedis 2.10 and 3, and (unnamed) of {@code JedisSharding}. */
    static ShardingStrategy jedis3(List<Shard> shards, RingOptions options) {
        return new JedisRing(JedisRing.Version.V3, shards, options);
    }

    /**
     * Returns the strategy by which a client with these settings routes, over their list of shards.
     *
     * @throws IllegalArgumentException if their topology is not {@code sharded}
     */
    static ShardingStrategy from(RedisSettings settings) {
        return ShardingSettings.of(settings).placement();
    }
}
