package dev.larder.benchmarks.rows;

import static dev.larder.benchmarks.harness.Work.check;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.CacheGetResult;
import com.alicp.jetcache.MultiGetResult;
import com.alicp.jetcache.redis.RedisCacheBuilder;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Stage;
import dev.larder.benchmarks.harness.Venue;
import dev.larder.benchmarks.harness.Work;
import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.sharding.Rebalancer;
import dev.larder.sharding.Shard;
import dev.larder.sharding.ShardingStrategy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import redis.clients.jedis.HostAndPort;

/** Several nodes. No current client shards, so there the peers are one client a shard, chosen by hand. */
final class NodeRows {

    private static final int RING_SHARDS = 10;
    private static final int REBALANCED_KEYS = 300_000;

    private NodeRows() {}

    static List<Row> headline() {
        return List.of(
                new Row("shards-get", "GET, 3 shards", 64)
                        .at(Venue.SHARDS)
                        .larder(stage -> Strings.usual().storeOn(stage).gets(stage.larder()::get))
                        .peer("Jedis", stage -> gets(stage, address -> stage.jedis(address)::get))
                        .peer(
                                "Lettuce",
                                stage -> gets(
                                        stage,
                                        address -> stage.lettuceClient(address)
                                                .connect()
                                                .sync()::get))
                        .target(2),
                CacheRows.getAll(new Row("shards-getall", "`getAll` of 50, 3 shards", 64))
                        .at(Venue.SHARDS)
                        .peer(
                                "JetCache on Jedis",
                                stage -> pages(
                                        stage,
                                        address -> Caches.jetCache(RedisCacheBuilder.createRedisCacheBuilder()
                                                .jedis(stage.jedis(address)))))
                        .peer(
                                "JetCache on Lettuce",
                                stage -> pages(
                                        stage,
                                        address -> Caches.jetCache(
                                                RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
                                                        .redisClient(stage.lettuceClient(address)))))
                        .target(2),
                CommandRows.get("cluster-get", "GET, Cluster of 3", 64, Strings::usual)
                        .at(Venue.CLUSTER)
                        .target(2),
                CacheRows.getAll(new Row("cluster-getall", "`getAll` of 50, Cluster of 3", 64))
                        .at(Venue.CLUSTER)
                        .target(2),
                new Row("route", "Route a key to one of 10 shards", 1)
                        .larder(stage -> routes(ShardingStrategy.slots(IntStream.range(0, RING_SHARDS)
                                .mapToObj(i -> Shard.named("s" + i))
                                .toList())::shardOf))
                        .peer(
                                "ShardedJedis 3.10",
                                stage -> routes(OldRing.of(
                                        RING_SHARDS, stage.addresses().get(0))))
                        .target(2),
                new Row("rebalance", "Rebalance 2 shards to 3, keys moved", 1)
                        .at(Venue.SHARDS)
                        .jobs(REBALANCED_KEYS / 3)
                        .larder(NodeRows::rebalance));
    }

    private static Work gets(Stage stage, Function<HostAndPort, UnaryOperator<String>> client) {
        Strings data = Strings.usual();
        List<UnaryOperator<String>> shards =
                stage.addresses().stream().map(client).toList();
        for (int shard = 0; shard < shards.size(); shard++) {
            try (var jedis = stage.jedis(stage.addresses().get(shard));
                    var pipeline = jedis.pipelined()) {
                for (int i = 0; i < data.keys.length; i++) {
                    if (shardOf(data.keys[i]) == shard) {
                        pipeline.set(data.keys[i], data.values[i]);
                    }
                }
            }
        }
        return data.gets(key -> shards.get(shardOf(key)).apply(key));
    }

    /** On Lettuce the three requests are in flight together. */
    private static Work pages(Stage stage, Function<HostAndPort, Cache<Long, Product>> client) {
        Caches caches = CacheRows.caches(stage, CacheRows.BYTES);
        List<Cache<Long, Product>> shards =
                stage.addresses().stream().map(client).toList();
        return CacheRows.pages(id -> shards.get(shardOf(id)).computeIfAbsent(id, caches::load), ids -> {
            List<Set<Long>> parts = List.of(new HashSet<>(), new HashSet<>(), new HashSet<>());
            ids.forEach(id -> parts.get(shardOf(id)).add(id));
            List<MultiGetResult<Long, Product>> results = new ArrayList<>();
            for (int shard = 0; shard < parts.size(); shard++) {
                results.add(shards.get(shard).GET_ALL(parts.get(shard)));
            }
            Map<Long, Product> products = new HashMap<>();
            for (MultiGetResult<Long, Product> result : results) {
                for (Map.Entry<Long, CacheGetResult<Product>> entry :
                        result.getValues().entrySet()) {
                    products.put(entry.getKey(), entry.getValue().getValue());
                }
            }
            return products;
        });
    }

    private static int shardOf(Object key) {
        return Math.floorMod(key.hashCode(), 3);
    }

    private static Work routes(ToIntFunction<String> route) {
        Strings data = new Strings(10_000, 1);
        int[] expected = List.of(data.keys).stream().mapToInt(route).toArray();
        return () -> {
            int i = data.any();
            check(route.applyAsInt(data.keys[i]) == expected[i]);
        };
    }

    /** The rate counts a third of the keys, so the job checks that at least so many moved. */
    private static Work rebalance(Stage stage) {
        return new Work() {
            @Override
            public void prepare() {
                stage.flush();
                try (Redis redis = Redis.connect(stage.settings(2));
                        RedisPipeline pipeline = redis.pipelined()) {
                    for (int i = 0; i < REBALANCED_KEYS * 1.02; i++) {
                        pipeline.set("session:" + i, "twenty bytes of data");
                    }
                }
            }

            @Override
            public void call() {
                check(Rebalancer.between(stage.settings(2), stage.settings(3))
                                .apply()
                                .keysToMove()
                        >= REBALANCED_KEYS / 3);
            }
        };
    }
}
