package dev.larder.verification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.larder.core.NodeHealth;
import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.core.RedisTransaction;
import dev.larder.core.Script;
import dev.larder.core.WatchConflictException;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.Threads;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Response;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.params.SortingParams;
import redis.clients.jedis.params.XReadParams;
import redis.clients.jedis.params.ZRangeParams;

/** The same application code on every topology; only the HOCON differs. */
@ParameterizedClass
@EnumSource(Kind.class)
class TopologyContractTest {

    private static final Script<Long> ADD = Script.of("return redis.call('incrby', KEYS[1], ARGV[1])", Script.LONG);
    private static final String[] KEYS =
            IntStream.range(0, 40).mapToObj(i -> "key:" + i).toArray(String[]::new);

    @Parameter
    Kind kind;

    private Deployment deployment;
    private Redis redis;

    @BeforeEach
    void connect() {
        deployment = RedisExtension.deployment(kind);
        redis = Clients.connect(deployment);
    }

    @AfterEach
    void nothingStaysBorrowed() {
        try (Redis closing = redis) {
            assertThat(closing.stats()).allMatch(node -> node.active() == 0);
        }
    }

    private boolean hasSeveralNodes() {
        return deployment.primaries().size() > 1;
    }

    private void setEveryKeyToItsName() {
        redis.mset(Stream.of(KEYS).flatMap(key -> Stream.of(key, key)).toArray(String[]::new));
    }

    private static <T> Future<T> inBackground(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Threads.platform().newThread(task).start();
        return task;
    }

    @Test
    void multiKeyCommandsSpanNodesAndAnswerInInputOrder() {
        setEveryKeyToItsName();
        assertThat(deployment.primaries())
                .allMatch(node -> node.call(jedis -> !jedis.keys("key:*").isEmpty()));
        assertThat(redis.mget(KEYS)).containsExactly(KEYS);
        assertThat(redis.mget("key:9", "absent", "key:1", "key:9")).containsExactly("key:9", null, "key:1", "key:9");
        assertThat(redis.mget("key:2".getBytes(UTF_8), "key:3".getBytes(UTF_8)))
                .map(value -> new String(value, UTF_8))
                .containsExactly("key:2", "key:3");
        assertThat(redis.exists("key:1", "key:2", "key:1", "absent")).isEqualTo(3);
        assertThat(redis.touch(KEYS)).isEqualTo(40);
        assertThat(redis.unlink("key:0", "key:1", "key:2", "absent")).isEqualTo(3);
        assertThat(redis.del(KEYS)).isEqualTo(37);
    }

    @Test
    void otherCommandsNeedATagToSpanKeys() {
        redis.sadd("{team}:a", "ann", "bob");
        redis.sadd("{team}:b", "bob", "cy");
        assertThat(redis.sinter("{team}:a", "{team}:b")).containsExactly("bob");
        assertThat(redis.sunion("{team}:a", "{team}:b")).hasSize(3);
        if (hasSeveralNodes()) {
            assertThatThrownBy(() -> redis.sunionstore("union", KEYS))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("SUNIONSTORE")
                    .hasMessageContaining("{tag}");
            assertThatThrownBy(() -> redis.run(ADD, List.of(KEYS), List.of("1")))
                    .hasMessageContaining("{tag}");
            assertThatThrownBy(() -> redis.sort("list", new SortingParams().by("weight:*")))
                    .hasMessageContaining("other nodes");
            assertThatThrownBy(() -> Stream.of(KEYS)
                            .forEach(key -> redis.zrangestore("top", key, ZRangeParams.zrangeParams(0, 1))))
                    .hasMessageContaining("{tag}");
            assertThat(redis.dbSize()).isEqualTo(2);
        }
    }

    @Test
    void keylessCommandsReachEveryNodeOrAreRefused() {
        setEveryKeyToItsName();
        assertThat(redis.ping()).isEqualTo("PONG");
        assertThat(redis.dbSize()).isEqualTo(40);
        assertThat(redis.keys("*")).containsExactlyInAnyOrder(KEYS);
        assertThat(redis.scriptExists(List.of(redis.scriptLoad("return 1"), "0".repeat(40))))
                .containsExactly(true, false);
        assertThat(redis.save()).isEqualTo("OK");
        assertThat(deployment.primaries())
                .allMatch(node -> Files.exists(node.directory().resolve("dump.rdb")));
        assertThat(redis.bgsave()).contains("Background saving");
        if (hasSeveralNodes()) {
            List<Runnable> forOneNode = List.of(
                    redis::info,
                    redis::randomKey,
                    () -> redis.scan("0"),
                    () -> redis.eval("return 1"),
                    () -> redis.executeCommand(
                            new CommandArguments(Command.WAIT).add(1).add(1)));
            assertThat(forOneNode)
                    .allSatisfy(command ->
                            assertThatThrownBy(command::run).hasMessageContaining("only one of several nodes"));
        }
        redis.flushDB();
        assertThat(redis.dbSize()).isZero();
    }

    @Test
    void pipelineDefersItsResponsesAndKeepsEachKeysOrder() {
        List<Response<Long>> counts = new ArrayList<>();
        Response<Long> wrongType;
        Response<List<String>> several;
        Response<Long> scripted;
        Response<List<Object>> transaction;
        AtomicReference<Response<Long>> inside = new AtomicReference<>();
        try (RedisPipeline pipeline = redis.pipelined()) {
            for (int i = 0; i < 5000; i++) {
                counts.add(pipeline.incr(KEYS[i % 40]));
            }
            wrongType = pipeline.lpush("key:0", "x");
            scripted = pipeline.run(ADD, List.of("key:1"), List.of("1000"));
            transaction = pipeline.transaction("key:2", tx -> {
                inside.set(tx.incr("key:2"));
                tx.get("key:2");
            });
            several = pipeline.mget("key:0", "key:1", "key:2");
            assertThatThrownBy(several::get).isInstanceOf(IllegalStateException.class);
        }
        assertThat(counts)
                .map(Response::get)
                .isEqualTo(IntStream.range(0, 5000).mapToObj(i -> i / 40 + 1L).toList());
        assertThatThrownBy(wrongType::get).hasMessageContaining("WRONGTYPE");
        assertThat(scripted.get()).isEqualTo(1125);
        assertThat(transaction.get()).containsExactly(126L, "126");
        assertThat(inside.get().get()).isEqualTo(126);
        assertThat(several.get()).containsExactly("125", "1125", "126");
    }

    @Test
    void pipelineHasAllItsNodesInFlightAtOnce() throws Exception {
        Future<List<Response<List<String>>>> popped = inBackground(() -> {
            try (RedisPipeline pipeline = redis.pipelined()) {
                return Stream.of(KEYS).map(key -> pipeline.blpop(0, key)).toList();
            }
        });
        await().until(() -> deployment.primaries().stream()
                .allMatch(node -> node.call(jedis -> jedis.clientList().contains("cmd=blpop"))));
        Stream.of(KEYS).forEach(key -> redis.rpush(key, "job"));
        assertThat(popped.get()).allMatch(response -> response.get().get(1).equals("job"));
    }

    @Test
    void transactionRunsWholeOrNotAtAll() {
        assertThat(redis.transaction("{account}", tx -> {
                    tx.set("{account}:a", "5");
                    tx.run(ADD, List.of("{account}:a"), List.of("2"));
                }))
                .containsExactly("OK", 7L);
        assertThatThrownBy(() -> redis.transaction("{account}", tx -> {
                    tx.del("{account}:a");
                    throw new UnsupportedOperationException();
                }))
                .isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> redis.transaction("{account}", tx -> {
                    tx.del("{account}:a");
                    tx.sendCommand(new CommandArguments(Command.SET).key("{account}:a"));
                }))
                .hasMessageContaining("wrong number of arguments");
        if (hasSeveralNodes()) {
            assertThatThrownBy(() -> redis.transaction("{account}", tx -> {
                        tx.del("{account}:a");
                        Stream.of(KEYS).forEach(tx::incr);
                    }))
                    .hasMessageContaining("{tag}");
        }
        assertThat(redis.get("{account}:a")).isEqualTo("7");
    }

    @Test
    void jedisStyleTransactionBindsAtItsFirstKeyAndSeesAConflict() {
        try (RedisTransaction tx = redis.multi()) {
            Response<Long> count = tx.incr("key:7");
            assertThat(tx.exec()).containsExactly(1L);
            assertThat(count.get()).isEqualTo(1);
        }
        try (RedisTransaction tx = redis.transaction(false)) {
            tx.watch("key:7");
            assertThat(tx.get("key:7").get()).isEqualTo("1");
            redis.set("key:7", "50");
            tx.multi();
            tx.incr("key:7");
            assertThat(tx.exec()).isNull();
        }
        assertThat(redis.get("key:7")).isEqualTo("50");
    }

    @Test
    void watchLosesNoUpdateAndGivesUpAfterItsAttempts() {
        redis.set("balance", "0");
        Race.run(8, caller -> {
            for (int i = 0; i < 10; i++) {
                redis.watch(
                        List.of("balance"),
                        1000,
                        tx -> tx.set("balance", String.valueOf(Long.parseLong(redis.get("balance")) + 1)));
            }
            return caller;
        });
        assertThat(redis.get("balance")).isEqualTo("80");

        assertThatThrownBy(() -> redis.watch(List.of("balance"), 3, tx -> {
                    redis.incr("balance");
                    tx.del("balance");
                }))
                .isInstanceOf(WatchConflictException.class);
        assertThat(redis.get("balance")).isEqualTo("83");
    }

    @Test
    void blockedStreamReaderWakesForANewEntry() throws Exception {
        Future<?> read = inBackground(
                () -> redis.xread(XReadParams.xReadParams().block(0), Map.of("events", new StreamEntryID())));
        await().until(() -> redis.stats().stream().anyMatch(node -> node.active() == 1));
        redis.xadd("events", StreamEntryID.NEW_ENTRY, Map.of("sold", "phone"));
        assertThat(read.get()).asString().contains("sold=phone");
    }

    @Test
    void subscriberHearsEveryChannelFromAnotherClient() throws Exception {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        JedisPubSub listener = new JedisPubSub() {
            @Override
            public void onPSubscribe(String pattern, int count) {
                heard.add("subscribed");
            }

            @Override
            public void onPMessage(String pattern, String channel, String message) {
                heard.add(channel);
            }
        };
        Future<?> subscription = inBackground(() -> {
            redis.psubscribe(listener, "key:*");
            return null;
        });
        assertThat(heard.take()).isEqualTo("subscribed");
        try (Redis other = Clients.connect(deployment)) {
            for (String channel : KEYS) {
                assertThat(other.publish(channel, "news")).isEqualTo(1);
                assertThat(heard.take()).isEqualTo(channel);
            }
        }
        listener.punsubscribe();
        subscription.get();
    }

    @Test
    void scansCoverEveryNodeAndPrefixesAreLiteral() {
        try (RedisPipeline pipeline = redis.pipelined()) {
            IntStream.range(0, 3500).forEach(i -> pipeline.set("l*" + i, ""));
            pipeline.set("lamp", "");
            pipeline.set("larder:{sale}:stock", "");
        }
        assertThat(redis.scanKeys("*").distinct()).hasSize(3502);
        assertThat(redis.scanIteration(500, "lamp").collect(new HashSet<>())).containsExactly("lamp");
        long before = commandsSent();
        assertThat(redis.scanKeys("*").findFirst()).isPresent();
        assertThat(commandsSent()).isEqualTo(before + 1);

        assertThatThrownBy(() -> redis.deleteByPrefix("")).isInstanceOf(IllegalArgumentException.class);
        assertThat(redis.deleteByPrefix("l*")).isEqualTo(3500);
        assertThat(redis.deleteByPrefix("l")).isEqualTo(1);
        assertThat(redis.scanKeys("*")).containsExactly("larder:{sale}:stock");
    }

    private long commandsSent() {
        return redis.stats().stream()
                .mapToLong(node -> node.pooledCommands() + node.sharedCommands())
                .sum();
    }

    @Test
    void borrowedConnectionLeadsToTheKeysNode() {
        setEveryKeyToItsName();
        for (String key : KEYS) {
            assertThat(redis.<String>withConnection(key, jedis -> jedis.get(key)))
                    .isEqualTo(key);
        }
    }

    @Test
    void healthCoversEveryPrimary() {
        assertThat(redis.health())
                .hasSameSizeAs(deployment.primaries())
                .allMatch(node -> node.isUp() && node.server().orElseThrow().role() == NodeHealth.Role.PRIMARY);
    }
}
