package dev.larder.sharding;

import static java.util.stream.Collectors.joining;

import com.typesafe.config.ConfigFactory;
import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.core.RedisSettings;
import dev.larder.testkit.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/** Four servers that all the tests share, flushed for each, and short ways to describe layouts over them. */
final class Shards implements BeforeEachCallback {

    static final String RECORD = "larder:layout";
    static final RedisServer A = RedisServer.start();
    static final RedisServer B = RedisServer.start();
    static final RedisServer C = RedisServer.start();
    static final RedisServer D = RedisServer.start();
    static final List<RedisServer> ALL = List.of(A, B, C, D);

    @Override
    public void beforeEach(ExtensionContext context) {
        ALL.forEach(server -> server.call(Jedis::flushAll));
    }

    static String shard(String name, HostAndPort address, String... more) {
        return "{ name = \"%s\", address = \"%s\"\n%s }".formatted(name, address, String.join("\n", more));
    }

    static String shard(String name, RedisServer server, String... more) {
        return shard(name, server.address(), more);
    }

    /** Settings from lines of the sharding section, and shards. */
    static RedisSettings layout(String options, String... shards) {
        return RedisSettings.from(
                ConfigFactory.parseString("topology = sharded, timeout = 10s, sharding { %s\n shards = [%s] }"
                        .formatted(options, String.join(",", shards))));
    }

    /** The first {@code count} shared servers, named a, b, c and d. */
    static RedisSettings first(int count, String options) {
        return layout(
                options,
                IntStream.range(0, count)
                        .mapToObj(i -> shard(Character.toString('a' + i), ALL.get(i)))
                        .collect(joining(",")));
    }

    static RedisSettings first(int count) {
        return first(count, "");
    }

    static List<String> keys(int count) {
        return IntStream.range(0, count).mapToObj(i -> "key:" + i).toList();
    }

    /** A key that these settings put on the shard at a position. */
    static String keyOn(RedisSettings settings, int shard) {
        ShardingStrategy strategy = ShardingStrategy.from(settings);
        return keys(1000).stream()
                .filter(key -> strategy.shardOf(key) == shard)
                .findFirst()
                .orElseThrow();
    }

    /** A key that goes from one position to another between two layouts. */
    static String keyMoving(RedisSettings from, int source, RedisSettings to, int target) {
        ShardingStrategy before = ShardingStrategy.from(from);
        ShardingStrategy after = ShardingStrategy.from(to);
        return Stream.iterate(0, i -> i < 10_000, i -> i + 1)
                .map(i -> "moving:" + i)
                .filter(key -> before.shardOf(key) == source && after.shardOf(key) == target)
                .findFirst()
                .orElseThrow();
    }

    /** Stores each key with itself as its value. */
    static void write(RedisSettings settings, List<String> keys) {
        try (Redis redis = Redis.connect(settings);
                RedisPipeline pipeline = redis.pipelined()) {
            keys.forEach(key -> pipeline.set(key, key));
        }
    }

    static List<String> read(RedisSettings settings, List<String> keys) {
        try (Redis redis = Redis.connect(settings)) {
            return redis.mget(keys.toArray(String[]::new));
        }
    }

    static String recordOf(RedisServer server) {
        return server.call(jedis -> jedis.get(RECORD));
    }

    static List<String> records() {
        return ALL.stream().map(Shards::recordOf).toList();
    }

    /** How many keys a server holds besides its record. */
    static long keysOn(RedisServer server) {
        return server.call(jedis -> jedis.dbSize() - (jedis.exists(RECORD) ? 1 : 0));
    }
}
