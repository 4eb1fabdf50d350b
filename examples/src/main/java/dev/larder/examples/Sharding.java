package dev.larder.examples;

import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.examples.support.Report;
import dev.larder.examples.support.Runner;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.sharding.RebalancePlan;
import dev.larder.sharding.Rebalancer;
import dev.larder.testkit.RedisServer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/** How each strategy spreads keys, and what moves when a shard joins. It rebalances, so it starts its own servers. */
public final class Sharding {

    private static final String ROW = "%-12s%-24s%-30s%s";

    private Sharding() {}

    public static void main(String[] args) {
        Runner.launch(Sharding::run, args);
    }

    static void run(Settings settings, Report report) {
        List<String> keys = IntStream.range(0, settings.shardingKeys())
                .mapToObj(i -> "product:" + i)
                .toList();
        try (RedisServer a = RedisServer.start();
                RedisServer b = RedisServer.start();
                RedisServer c = RedisServer.start();
                RedisServer d = RedisServer.start()) {
            List<RedisServer> three = List.of(a, b, c);
            List<RedisServer> four = List.of(a, b, c, d);
            report.line("%d keys on three local servers, then a fourth joins. Ideally a quarter move.", keys.size());
            report.line(ROW, "Strategy", "Three shards", "Four shards", "Moved");

            boolean allFound = true;
            for (String strategy : List.of("slots", "modulo", "jedis-2.9", "jedis-3")) {
                RedisSettings before = layout(settings, strategy, three);
                RedisSettings after = layout(settings, strategy, four);
                try (Redis redis = Redis.connect(before)) {
                    keys.forEach(key -> redis.set(key, key));
                }
                List<Integer> spread = spread(three);
                RebalancePlan done = Rebalancer.between(before, after).apply(); // no client may be connected
                try (Redis redis = Redis.connect(after)) {
                    allFound &= redis.mget(keys.toArray(String[]::new)).equals(keys);
                }
                report.line(ROW, strategy, spread, spread(four), done.keysToMove());
                four.forEach(server -> server.call(Jedis::flushAll));
            }
            report.check("every key is found after every rebalance", allFound);
        }
    }

    /** The shards are named, so that their keys do not depend on their addresses. */
    private static RedisSettings layout(Settings settings, String strategy, List<RedisServer> servers) {
        List<Map<String, String>> shards = IntStream.range(0, servers.size())
                .mapToObj(i -> Map.of(
                        "name",
                        "shard-" + i,
                        "address",
                        servers.get(i).address().toString()))
                .toList();
        return Servers.local(settings, servers.get(0).address()).toBuilder()
                .set("topology", "sharded")
                .set("sharding.strategy", strategy)
                .set("sharding.shards", shards)
                .build();
    }

    private static List<Integer> spread(List<RedisServer> servers) {
        return servers.stream()
                .map(server -> server.call(jedis -> jedis.keys("product:*").size()))
                .toList();
    }
}
