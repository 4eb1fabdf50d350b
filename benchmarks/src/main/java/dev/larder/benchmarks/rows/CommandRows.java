package dev.larder.benchmarks.rows;

import static dev.larder.benchmarks.harness.Work.check;

import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Stage;
import dev.larder.benchmarks.harness.Venue;
import dev.larder.benchmarks.harness.Work;
import dev.larder.core.Redis;
import dev.larder.core.Script;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;

/** Plain commands on one server. */
final class CommandRows {

    private static final Script<Long> LENGTH = Script.of("return redis.call('STRLEN', KEYS[1])", Script.LONG);

    private CommandRows() {}

    static List<Row> headline() {
        List<Row> rows = new ArrayList<>();
        for (int threads : List.of(64, 256)) {
            rows.add(withRedisson(get("get", "GET", threads, Strings::usual)).target(2.5));
            rows.add(set("set", "SET", threads, Strings::usual).target(2.5));
            rows.add(hgetAll(threads).target(2.5));
        }
        rows.add(get("get", "GET", 1000, Strings::usual).onVirtualThreads(true).target(4));
        for (int threads : List.of(1, 4)) {
            rows.add(get("get", "GET", threads, Strings::usual).target(0.95));
        }
        for (int threads : List.of(1, 16, 256)) {
            rows.add(get("delay", "GET, 2 ms of delay", threads, Strings::usual).at(Venue.DELAYED));
        }
        return rows;
    }

    static List<Row> wide() {
        return List.of(
                set("set", "SET", 1, Strings::usual),
                get("get-20b", "GET, 20 bytes, 100,000 keys", 64, () -> new Strings(100_000, 20)),
                get("get-16kb", "GET, 16 KB", 64, () -> new Strings(1000, 16_000)),
                get("get-1mb", "GET, 1 MB", 16, () -> new Strings(32, 1_000_000)),
                set("set-1mb", "SET, 1 MB", 16, () -> new Strings(32, 1_000_000)),
                get("tls", "GET over TLS", 64, Strings::usual).at(Venue.TLS),
                pipeline(20, 64),
                pipeline(10_000, 1),
                new Row("transaction", "Transaction of 3 commands", 64)
                        .larder(stage -> transactions(stage.larder()))
                        .peer("Jedis", stage -> transactions(stage.jedis())),
                script(),
                new Row("connect", "Connect, PING and close", 1)
                        .larder(stage -> () -> ping(Redis.connect(stage.settings(1))))
                        .peer(
                                "Jedis",
                                stage -> () -> ping(
                                        RedisClient.create(stage.addresses().get(0)))));
    }

    static Row get(String name, String title, int threads, Supplier<Strings> data) {
        return new Row(name, title, threads)
                .larder(stage -> data.get().storeOn(stage).gets(stage.larder()::get))
                .peer("Jedis", stage -> data.get().storeOn(stage).gets(stage.jedis()::get))
                .peer("Lettuce", stage -> data.get().storeOn(stage).gets(stage.lettuce()::get));
    }

    private static Row withRedisson(Row get) {
        return get.peer("Redisson", stage -> {
            RedissonClient redisson = stage.redisson();
            return Strings.usual()
                    .storeOn(stage)
                    .gets(key -> redisson.<String>getBucket(key, StringCodec.INSTANCE)
                            .get());
        });
    }

    private static Row set(String name, String title, int threads, Supplier<Strings> data) {
        return new Row(name, title, threads)
                .larder(stage -> data.get().sets(stage.larder()::set))
                .peer("Jedis", stage -> data.get().sets(stage.jedis()::set))
                .peer("Lettuce", stage -> data.get().sets(stage.lettuce()::set));
    }

    private static Row hgetAll(int threads) {
        return new Row("hgetall", "HGETALL, 5 fields", threads)
                .larder(stage -> hashes(stage, stage.larder()::hgetAll))
                .peer("Jedis", stage -> hashes(stage, stage.jedis()::hgetAll))
                .peer("Lettuce", stage -> hashes(stage, stage.lettuce()::hgetall));
    }

    private static Work hashes(Stage stage, Function<String, Map<String, String>> hgetAll) {
        Strings data = new Strings(10_000, 44);
        try (Redis redis = stage.larder();
                AbstractPipeline pipeline = redis.pipelined()) {
            for (int i = 0; i < data.keys.length; i++) {
                String value = data.values[i];
                pipeline.hset(
                        data.keys[i],
                        IntStream.range(0, 5).boxed().collect(Collectors.toMap(f -> "field" + f, f -> value)));
            }
        }
        return () -> {
            int i = data.any();
            Map<String, String> hash = hgetAll.apply(data.keys[i]);
            check(hash.size() == 5 && data.values[i].equals(hash.get("field4")));
        };
    }

    private static Row pipeline(int length, int threads) {
        return new Row("pipeline-" + length, String.format("Pipeline of %,d GETs", length), threads)
                .larder(stage -> pipelines(stage, stage.larder(), length))
                .peer("Jedis", stage -> pipelines(stage, stage.jedis(), length))
                .peer("Lettuce", stage -> lettucePipelines(stage, length));
    }

    private static Work pipelines(Stage stage, UnifiedJedis client, int length) {
        Strings data = Strings.usual().storeOn(stage);
        return () -> {
            int first = data.any();
            List<Response<String>> responses = new ArrayList<>(length);
            try (AbstractPipeline pipeline = client.pipelined()) {
                for (int i = 0; i < length; i++) {
                    responses.add(pipeline.get(data.keys[(first + i) % data.keys.length]));
                }
            }
            for (int i = 0; i < length; i++) {
                check(responses.get(i).get().equals(data.values[(first + i) % data.keys.length]));
            }
        };
    }

    private static Work lettucePipelines(Stage stage, int length) {
        Strings data = Strings.usual().storeOn(stage);
        StatefulRedisConnection<String, String> connection =
                stage.closeLater(stage.lettuceClient(stage.addresses().get(0)).connect());
        connection.setAutoFlushCommands(false);
        return () -> {
            int first = data.any();
            List<RedisFuture<String>> responses = new ArrayList<>(length);
            for (int i = 0; i < length; i++) {
                responses.add(connection.async().get(data.keys[(first + i) % data.keys.length]));
            }
            connection.flushCommands();
            for (int i = 0; i < length; i++) {
                check(responses.get(i).get().equals(data.values[(first + i) % data.keys.length]));
            }
        };
    }

    private static Work transactions(UnifiedJedis client) {
        Strings data = Strings.usual();
        return () -> {
            int i = data.any();
            try (AbstractTransaction transaction = client.multi()) {
                transaction.set(data.keys[i], data.values[i]);
                transaction.expire(data.keys[i], 600);
                transaction.strlen(data.keys[i]);
                check(List.of("OK", 1L, 250L).equals(transaction.exec()));
            }
        };
    }

    private static Row script() {
        return new Row("script", "A one-line script", 64)
                .larder(stage -> {
                    Redis redis = stage.larder();
                    return lengths(stage, key -> redis.run(LENGTH, List.of(key), List.of()));
                })
                .peer("Jedis", stage -> {
                    UnifiedJedis jedis = stage.jedis();
                    String sha = jedis.scriptLoad(LENGTH.source());
                    return lengths(stage, key -> jedis.evalsha(sha, List.of(key), List.of()));
                })
                .peer("Lettuce", stage -> {
                    var lettuce = stage.lettuce();
                    String sha = lettuce.scriptLoad(LENGTH.source());
                    return lengths(stage, key -> lettuce.evalsha(sha, ScriptOutputType.INTEGER, key));
                });
    }

    private static Work lengths(Stage stage, Function<String, Object> length) {
        Strings data = Strings.usual().storeOn(stage);
        return () -> check(length.apply(data.keys[data.any()]).equals(250L));
    }

    private static void ping(UnifiedJedis client) {
        try (client) {
            check(client.ping().equals("PONG"));
        }
    }
}
