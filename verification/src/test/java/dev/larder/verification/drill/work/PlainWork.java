package dev.larder.verification.drill.work;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.larder.core.NotSentException;
import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.core.Script;
import dev.larder.verification.drill.history.Ending;
import dev.larder.verification.drill.history.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisClusterException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/**
 * Plain commands whose replies show whom they were meant for. A read gets a value that names its key. A write appends a
 * token of its own to a list, which then shows how often it ran and what its reply was.
 */
public final class PlainWork {

    public static final List<String> LISTS = keys("list:", 8);

    private static final List<String> CONSTANTS = keys("constant:", 32);
    private static final Script<Long> PUSH = Script.of("return redis.call('RPUSH', KEYS[1], ARGV[1])", Script.LONG);

    private PlainWork() {}

    private static List<String> keys(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    /** Some values fill several reads from a socket. */
    public static void prepare(UnifiedJedis redis) {
        CONSTANTS.forEach(key -> redis.set(key, key + " ".repeat(key.endsWith("31") ? 40_000 : 100)));
    }

    public static Map<String, List<String>> lists(UnifiedJedis redis) {
        return LISTS.stream().collect(toMap(list -> list, list -> redis.lrange(list, 0, -1)));
    }

    /** What any Jedis client can do. */
    public static List<Move> commands(UnifiedJedis redis) {
        return List.of(
                read(12, Op.GET, redis::get),
                new Move(4, worker -> readSeveral(worker, redis)),
                append(8, Op.PUSH, (list, token) -> redis.rpush(list, token)));
    }

    /** Every other way in which Larder carries a command. */
    static List<Move> batches(Redis redis) {
        return List.of(
                read(1, Op.BORROW, key -> borrow(redis, key)),
                new Move(2, worker -> pipeline(worker, redis)),
                append(3, Op.SCRIPT, (list, token) -> redis.run(PUSH, List.of(list), List.of(token))),
                append(
                        2,
                        Op.TRANSACTION,
                        (list, token) -> redis.transaction(list, tx -> tx.rpush(list, token))
                                .get(0)),
                append(
                        1,
                        Op.WATCH,
                        (list, token) -> redis.watch(List.of(list), 1, tx -> tx.rpush(list, token))
                                .get(0)));
    }

    /** A borrowed connection is not routed, so a cluster's refusals reach its user. */
    private static String borrow(Redis redis, String key) {
        try {
            return redis.withConnection(key, jedis -> jedis.get(key));
        } catch (JedisRedirectionException | JedisClusterException e) {
            throw new NotSentException("a cluster node", e.getMessage(), e);
        }
    }

    private static Move read(int weight, Op op, Function<String, String> get) {
        return new Move(weight, worker -> {
            String key = any(worker, CONSTANTS);
            worker.call(op, key, "", () -> owner(get.apply(key)));
        });
    }

    private static void readSeveral(Worker worker, UnifiedJedis redis) {
        String[] keys = Stream.generate(() -> any(worker, CONSTANTS)).limit(3).toArray(String[]::new);
        worker.call(
                Op.MGET,
                String.join(",", keys),
                "",
                () -> redis.mget(keys).stream().map(PlainWork::owner).collect(joining(",")));
    }

    private static String owner(String value) {
        return String.valueOf(value).strip();
    }

    private static Move append(int weight, Op op, BiFunction<String, String, Object> push) {
        return new Move(weight, worker -> {
            String list = any(worker, LISTS);
            String token = worker.token();
            worker.call(op, list, token, () -> push.apply(list, token));
        });
    }

    private static void pipeline(Worker worker, Redis redis) {
        List<String> lists = Stream.generate(() -> any(worker, LISTS)).limit(4).toList();
        List<String> tokens = Stream.generate(worker::token).limit(4).toList();
        worker.call(Op.PIPELINE, String.join(",", lists), String.join(",", tokens), () -> {
            List<Response<Long>> responses = new ArrayList<>();
            try (RedisPipeline pipeline = redis.pipelined()) {
                for (int i = 0; i < lists.size(); i++) {
                    responses.add(
                            i % 2 == 0
                                    ? pipeline.rpush(lists.get(i), tokens.get(i))
                                    : pipeline.run(PUSH, List.of(lists.get(i)), List.of(tokens.get(i))));
                }
            } catch (JedisConnectionException expected) {
                // Each response says what became of its own command.
            }
            return responses.stream().map(PlainWork::describe).collect(joining(","));
        });
    }

    private static String describe(Response<Long> response) {
        try {
            return response.get().toString();
        } catch (RuntimeException e) {
            if (Ending.of(e) == Ending.SURPRISE) {
                throw e;
            }
            return Ending.of(e).name();
        }
    }

    private static String any(Worker worker, List<String> keys) {
        return keys.get(worker.random().nextInt(keys.size()));
    }
}
