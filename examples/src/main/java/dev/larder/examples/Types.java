package dev.larder.examples;

import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.examples.support.Report;
import dev.larder.examples.support.Runner;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.testkit.Deployment.Kind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import redis.clients.jedis.Response;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.params.ZRangeParams;

/** Redis's data types, a transaction and a pipeline. The commands are Jedis's, on any topology. */
public final class Types {

    private Types() {}

    public static void main(String[] args) {
        Runner.launch(Types::run, args);
    }

    static void run(Settings settings, Report report) {
        try (Servers servers = Servers.temporary(settings, Kind.STANDALONE)) {
            Redis redis = servers.redis();
            report.show("Redis", servers);

            String country = servers.own("country");
            redis.set(country, "china", SetParams.setParams().ex(3600));
            report.row("String", "%s, for another %d s", redis.get(country), redis.ttl(country));

            String queue = servers.own("queue");
            redis.rpush(queue, "pick", "pack", "ship");
            report.row("List", "took %s, leaving %s", redis.lpop(queue), redis.lrange(queue, 0, -1));

            // The {tag} keeps both sets on one node, which a command with two keys needs.
            String phone = servers.own("{tags}:phone");
            String camera = servers.own("{tags}:camera");
            redis.sadd(phone, "battery", "lens", "sim");
            redis.sadd(camera, "battery", "lens", "tripod");
            report.show("Intersection", new TreeSet<>(redis.sinter(phone, camera)));
            report.show("Union", new TreeSet<>(redis.sunion(phone, camera)));

            String ranking = servers.own("best-sellers");
            redis.zadd(ranking, Map.of("phone", 30.0, "kettle", 20.0, "lamp", 10.0));
            redis.zincrby(ranking, 25, "lamp");
            report.show(
                    "Sorted set",
                    redis.zrange(ranking, ZRangeParams.zrangeParams(0, -1).rev()));

            String account = servers.own("account:7");
            redis.hset(account, Map.of("cash", "100", "points", "0"));
            report.show("Hash", new TreeMap<>(redis.hgetAll(account)));

            List<?> replies = redis.transaction(account, tx -> {
                tx.hincrBy(account, "cash", -30);
                tx.hincrBy(account, "points", 300);
            });
            report.row("Transaction", "replies %s, leaving %s", replies, new TreeMap<>(redis.hgetAll(account)));

            try (RedisPipeline pipeline = redis.pipelined()) {
                Response<Long> visits = pipeline.incr(servers.own("visits"));
                Response<String> cash = pipeline.hget(account, "cash");
                pipeline.sync(); // the responses have no values before this
                report.row("Pipeline", "visits %d, cash %s", visits.get(), cash.get());
                report.check("the pipeline sees what the transaction wrote", "70".equals(cash.get()));
            }
        }
    }
}
