package dev.larder.benchmarks.rows;

import static dev.larder.benchmarks.harness.Work.check;

import dev.larder.benchmarks.harness.Stage;
import dev.larder.benchmarks.harness.Work;
import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.core.Script;
import io.lettuce.core.ScriptOutputType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;

/** Stock kept by a shop's own scripts, one call for each order. */
final class HandWritten {

    static final String JOURNAL = "journal";

    private static final Long YES = 1L;
    private static final Long NO = 0L;

    private HandWritten() {}

    enum Client {
        JEDIS,
        LETTUCE;

        /** Loads a script, and returns a way to call it with keys and arguments. */
        BiFunction<List<String>, List<String>, Object> load(Stage stage, String file) {
            if (this == JEDIS) {
                UnifiedJedis jedis = stage.jedis();
                String sha = jedis.scriptLoad(source(file));
                return (keys, arguments) -> jedis.evalsha(sha, keys, arguments);
            }
            var lettuce = stage.lettuce();
            String sha = lettuce.scriptLoad(source(file));
            return (keys, arguments) -> lettuce.evalsha(
                    sha, ScriptOutputType.INTEGER, keys.toArray(String[]::new), arguments.toArray(String[]::new));
        }
    }

    static Work bare(Stage stage, Client client, Demand demand) {
        stock(stage, demand);
        var script = client.load(stage, "bare.lua");
        Long expected = demand.stock() > 0 ? YES : NO;
        return () -> check(script.apply(demand.carts().get(), List.of("1")).equals(expected));
    }

    static Work recorded(Stage stage, Client client, Demand demand) {
        stock(stage, demand);
        var script = client.load(stage, "recorded.lua");
        return () -> check(script.apply(keysOfNewOrder(demand), List.of("1")).equals(YES));
    }

    /** WAIT blocks its connection, so this needs a pool. */
    static Work replicated(Stage stage, Demand demand) {
        stock(stage, demand);
        UnifiedJedis jedis = stage.jedis();
        String sha = jedis.scriptLoad(source("recorded.lua"));
        return () -> {
            try (AbstractPipeline pipeline = jedis.pipelined()) {
                Response<Object> sold = pipeline.evalsha(sha, keysOfNewOrder(demand), List.of("1"));
                Response<Object> replicas = pipeline.sendCommand(
                        new CommandArguments(Command.WAIT).add(1).add(2000));
                pipeline.sync();
                check(sold.get().equals(YES) && replicas.get().equals(YES));
            }
        };
    }

    static Work holds(Stage stage, Client client, int leftOpen) {
        stock(stage, Demand.hot());
        var script = client.load(stage, "hold.lua");
        Callable<List<String>> reserve = () -> {
            List<String> keys = List.of("order:" + Demand.newOrderId(), JOURNAL, "holds", "phone");
            String expiry = String.valueOf(System.currentTimeMillis() + 900_000);
            check(script.apply(keys, List.of("reserve", "1", expiry)).equals(YES));
            return keys;
        };
        Work.repeat(leftOpen, reserve::call);
        return () -> check(script.apply(reserve.call(), List.of("confirm")).equals(YES));
    }

    private static List<String> keysOfNewOrder(Demand demand) {
        List<String> keys = new ArrayList<>(List.of("order:" + Demand.newOrderId(), JOURNAL));
        keys.addAll(demand.carts().get());
        return keys;
    }

    private static void stock(Stage stage, Demand demand) {
        try (Redis redis = stage.larder();
                RedisPipeline pipeline = redis.pipelined()) {
            demand.skus().forEach(sku -> pipeline.set(sku, String.valueOf(demand.stock())));
        }
    }

    private static String source(String file) {
        return Script.fromResource(HandWritten.class, file, Script.LONG).source();
    }
}
