package dev.larder.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import dev.larder.testkit.SlotMove;
import dev.larder.testkit.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisConnectionException;

class ClusterTest {

    private static final Script<Long> INCREMENT = Script.of("return redis.call('incr', KEYS[1])", Script.LONG);

    private final Deployment cluster = RedisExtension.deployment(Kind.CLUSTER);

    /** It learns of moves from redirections alone. */
    private final Redis redis = Redis.connect(
            Clients.to(cluster).set("cluster.refresh-interval", "1h").build());

    @AfterEach
    void close() {
        redis.close();
    }

    private long retries() {
        return redis.stats().stream().mapToLong(NodeStats::retries).sum();
    }

    @Test
    void pipelineFollowsAMovedSlotInOrderAndOnlyOnce() {
        cluster.moveSlot("moving");
        for (int batch = 0; batch < 2; batch++) {
            List<Response<Long>> moved = new ArrayList<>();
            List<Response<Long>> stayed = new ArrayList<>();
            try (RedisPipeline pipeline = redis.pipelined()) {
                for (int i = 0; i < 5; i++) {
                    moved.add(pipeline.incr("moving"));
                    stayed.add(pipeline.incr("staying"));
                }
            }
            List<Long> expected =
                    LongStream.rangeClosed(1 + 5 * batch, 5 + 5 * batch).boxed().toList();
            assertThat(moved).map(Response::get).isEqualTo(expected);
            assertThat(stayed).map(Response::get).isEqualTo(expected);
            assertThat(retries()).isEqualTo(5);
        }
    }

    @Test
    void commandsScriptsPipelinesAndTransactionsFollowAsk() {
        redis.set("{m}:count", "0");
        SlotMove move = cluster.beginSlotMove("{m}:count");
        try {
            move.moveKeys("{m}:count");
            move.target().call(Jedis::scriptFlush);

            assertThat(redis.incr("{m}:count")).isEqualTo(1);
            assertThat(redis.run(INCREMENT, List.of("{m}:count"), List.of())).isEqualTo(2);
            assertThat(redis.transaction("{m}", tx -> tx.incr("{m}:count"))).containsExactly(3L);
            assertThat(redis.watch(List.of("{m}:count"), tx -> tx.incr("{m}:count")))
                    .containsExactly(4L);
            try (RedisPipeline pipeline = redis.pipelined()) {
                pipeline.incr("{m}:count");
                pipeline.run(INCREMENT, List.of("{m}:count"), List.of());
            }
        } finally {
            move.finish();
        }
        assertThat(redis.get("{m}:count")).isEqualTo("6");
    }

    @Test
    void commandOnHalfMovedKeysWaitsForTheMoveToEnd() throws Exception {
        redis.mset("{t}:a", "1", "{t}:b", "2");
        SlotMove move = cluster.beginSlotMove("{t}:a");
        Future<List<String>> single;
        Future<String> pipelined;
        try {
            move.moveKeys("{t}:a");
            single = Clients.inBackground(() -> redis.mget("{t}:a", "{t}:b"));
            pipelined = Clients.inBackground(() -> {
                try (RedisPipeline pipeline = redis.pipelined()) {
                    Response<String> written = pipeline.mset("{t}:a", "1", "{t}:b", "2");
                    pipeline.incr("elsewhere");
                    pipeline.sync();
                    return written.get();
                }
            });
            await().until(() -> retries() > 8 && redis.exists("elsewhere"));
        } finally {
            move.finish();
        }
        assertThat(single.get()).containsExactly("1", "2");
        assertThat(pipelined.get()).isEqualTo("OK");
        assertThat(redis.get("elsewhere")).isEqualTo("1");
    }

    @Test
    void watchedTransactionRunsAgainWhenItsSlotMoves() {
        redis.set("watched", "1");
        AtomicInteger attempts = new AtomicInteger();
        List<Object> results = redis.watch(List.of("watched"), tx -> {
            if (attempts.getAndIncrement() == 0) {
                cluster.moveSlot("watched");
            }
            tx.incr("watched");
        });
        assertThat(results).containsExactly(2L);
        assertThat(attempts).hasValue(2);
    }

    @Test
    void scanOfAPrefixFindsAKeyThatMovesToANodeAlreadyScanned() {
        List<String> keys = IntStream.range(0, 30).mapToObj(i -> "scan:" + i).toList();
        keys.forEach(key -> redis.set(key, ""));
        Set<String> seen = new HashSet<>();
        List<SlotMove> moves = new ArrayList<>();
        redis.gateway().scanPrefix("scan:".getBytes(UTF_8), page -> {
            page.forEach(key -> seen.add(new String(key, UTF_8)));
            if (moves.isEmpty()) {
                String ahead = keys.stream()
                        .filter(key -> !seen.contains(key))
                        .findFirst()
                        .orElseThrow();
                moves.add(cluster.beginSlotMove(
                        ahead, cluster.primaryOf(seen.iterator().next())));
                moves.get(0).moveKeys(ahead);
            }
        });
        moves.forEach(SlotMove::finish);
        assertThat(seen).containsExactlyInAnyOrderElementsOf(keys);
    }

    @Test
    void standaloneClientOnAClusterNodeIsToldWhatToSet() {
        RedisServer owner = cluster.primaryOf("k");
        RedisServer other = cluster.primaries().stream()
                .filter(node -> !node.equals(owner))
                .findFirst()
                .orElseThrow();
        try (Redis standalone = Redis.connect(Clients.to(other.address()).build())) {
            assertThatThrownBy(() -> standalone.get("k")).hasMessageContaining("set topology = cluster");
        }
    }

    @Test
    void clusterClientOnAPlainServerIsRefusedAtOnce() {
        RedisSettings settings = RedisSettings.builder()
                .cluster(RedisExtension.server().address().toString())
                .build();
        assertThatThrownBy(() -> Redis.connect(settings)).hasMessageContaining("cluster support disabled");
    }

    @Test
    void pipelinesKeepTheirOrderWhileTheirSlotMovesAgainAndAgain() throws Exception {
        Future<?> moves = Clients.inBackground(() ->
                IntStream.range(0, 12).mapToObj(i -> cluster.moveSlot("busy")).toList());
        Race.run(3, caller -> {
            for (int batch = 0; batch < 10_000 && !moves.isDone(); batch++) {
                RedisPipeline pipeline = redis.pipelined();
                List<Response<Long>> counts = IntStream.range(0, 1000)
                        .mapToObj(i -> pipeline.incr("{busy}" + caller))
                        .toList();
                Throwable failure = catchThrowable(pipeline::sync);
                assertThat(failure == null || failure instanceof NotSentException)
                        .isTrue();
                assertThat(counts.stream()
                                .filter(count -> catchThrowable(count::get) == null)
                                .map(Response::get)
                                .toList())
                        .isSorted();
            }
            return caller;
        });
        moves.get();
    }

    @Test
    void frozenNodeDoesNotUseUpTheRetriesOfTheOthers() {
        try (Redis hasty = Redis.connect(Clients.to(cluster)
                .set("cluster.refresh-interval", "1h")
                .timeout(Duration.ofMillis(1200))
                .build())) {
            hasty.set("moved", "found");
            RedisServer source = cluster.primaryOf("moved");
            RedisServer target = cluster.moveSlot("moved");
            String stuck = IntStream.range(0, 100)
                    .mapToObj(i -> "k" + i)
                    .filter(key -> !List.of(source, target).contains(cluster.primaryOf(key)))
                    .findFirst()
                    .orElseThrow();
            RedisServer frozen = cluster.primaryOf(stuck);
            RedisPipeline pipeline = hasty.pipelined();
            pipeline.get(stuck);
            Response<String> healthy = pipeline.get("moved");
            frozen.freeze();
            try {
                assertThatThrownBy(pipeline::sync)
                        .hasMessageContaining(frozen.address().toString());
            } finally {
                cluster.heal();
            }
            assertThat(healthy.get()).isEqualTo("found");
        }
    }

    @Test
    void interruptedPipelineLeavesNoBlockedCommandToSwallowAnElement() throws Exception {
        FutureTask<Throwable> sync = new FutureTask<>(() -> {
            RedisPipeline pipeline = redis.pipelined();
            IntStream.range(0, 20).forEach(i -> pipeline.get("k" + i));
            pipeline.blpop(0, "jobs");
            return catchThrowable(pipeline::sync);
        });
        Thread caller = Threads.platform().newThread(sync);
        RedisServer owner = cluster.primaryOf("jobs");
        caller.start();
        await().until(() -> owner.<String>call(Jedis::clientList).contains("cmd=blpop"));
        caller.interrupt();
        assertThat(sync.get()).isInstanceOf(JedisConnectionException.class);
        await().until(() -> !owner.<String>call(Jedis::clientList).contains("cmd=blpop"));
    }

    @Test
    void waitForReplicasFindsTheNodeOfAKeyThatCannotBeATag() {
        assertThat(redis.waitReplicas("stray}brace", 0, 1)).isZero();
    }
}
