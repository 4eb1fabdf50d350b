package dev.larder.sharding;

import static dev.larder.sharding.Shards.A;
import static dev.larder.sharding.Shards.ALL;
import static dev.larder.sharding.Shards.B;
import static dev.larder.sharding.Shards.C;
import static dev.larder.sharding.Shards.first;
import static dev.larder.sharding.Shards.keyOn;
import static dev.larder.sharding.Shards.keys;
import static dev.larder.sharding.Shards.keysOn;
import static dev.larder.sharding.Shards.layout;
import static dev.larder.sharding.Shards.read;
import static dev.larder.sharding.Shards.shard;
import static dev.larder.sharding.Shards.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.larder.core.NodeStats;
import dev.larder.core.NotSentException;
import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.core.RedisSettings;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Response;

@ExtendWith(Shards.class)
class ShardedClientTest {

    @ParameterizedTest
    @ValueSource(strings = {"slots", "modulo", "jedis-2.9", "jedis-3", "dev.larder.sharding.ByLastByte"})
    void keysLieWhereTheStrategySays(String strategy) {
        RedisSettings settings = first(3, "strategy = \"" + strategy + "\"");
        ShardingStrategy placement = ShardingStrategy.from(settings);

        write(settings, keys(60));

        for (int i = 0; i < 3; i++) {
            int shard = i;
            assertThat(ALL.get(shard).<Set<String>>call(jedis -> jedis.keys("key:*")))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(keys(60).stream()
                            .filter(key -> placement.shardOf(key) == shard)
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"slots", "jedis-2.9", "jedis-3"})
    void namedShardsMayChangeOrderAndAddress(String strategy) {
        write(first(3, "strategy = " + strategy), keys(300));

        try (FaultProxy elsewhere = FaultProxy.to(B.address())) {
            RedisSettings shuffled =
                    layout("strategy = " + strategy, shard("c", C), shard("a", A), shard("b", elsewhere.address()));

            assertThat(read(shuffled, keys(300))).isEqualTo(keys(300));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDeadShardFailsItsOwnKeysByNameAndRecovers(boolean downAtStart) {
        try (FaultProxy proxy = FaultProxy.to(C.address())) {
            RedisSettings settings = layout("", shard("a", A), shard("b", B), shard("oslo", proxy.address()));
            String lost = keyOn(settings, 2);
            if (downAtStart) {
                proxy.refuse();
            }
            try (Redis redis = Redis.connect(settings)) {
                proxy.refuse();

                assertThat(redis.set(keyOn(settings, 0), "0")).isEqualTo("OK");
                assertThat(redis.set(keyOn(settings, 1), "1")).isEqualTo("OK");
                assertThatThrownBy(() -> redis.get(lost)).hasMessageContaining("oslo");
                assertThatThrownBy(() -> redis.set(lost, "2"))
                        .isInstanceOfSatisfying(
                                NotSentException.class,
                                e -> assertThat(e.node()).isEqualTo("oslo"));
                assertThat(List.of(keysOn(A), keysOn(B), keysOn(C))).containsExactly(1L, 1L, 0L);

                proxy.heal();
                await().ignoreExceptions().until(() -> redis.set(lost, "2").equals("OK"));
                assertThat(keysOn(C)).isOne();
                assertThat(Shards.recordOf(C)).contains("shard \"oslo\"");
            }
        }
    }

    @Test
    void batchesInOppositeShardOrderFinishOnPoolsOfOne() {
        RedisSettings settings = first(3).toBuilder()
                .set("pool.max-total", 1)
                .set("pool.max-idle", 1)
                .set("pool.max-wait", "10s")
                .build();
        List<String> keys = List.of(keyOn(settings, 0), keyOn(settings, 1), keyOn(settings, 2));
        int batches = 300;
        try (Redis redis = Redis.connect(settings)) {
            long threadsBefore = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();

            Race.run(2, caller -> {
                for (int batch = 0; batch < batches; batch++) {
                    try (RedisPipeline pipeline = redis.pipelined()) {
                        List<Response<Long>> replies = Stream.of(0, 1, 2)
                                .map(i -> pipeline.incr(keys.get(caller == 0 ? i : 2 - i)))
                                .toList();
                        pipeline.sync();
                        assertThat(replies).allMatch(reply -> reply.get() > 0);
                    }
                }
                return caller;
            });

            assertThat(redis.mget(keys.toArray(String[]::new))).containsOnly(Integer.toString(2 * batches));
            assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - threadsBefore)
                    .isLessThan(batches / 10);
        }
    }

    @Test
    void eachShardHasItsOwnCredentialsAndDatabase() {
        try (RedisServer locked = RedisServer.startWithPassword("general")) {
            locked.call(jedis -> jedis.aclSetUser("clerk", "on", ">special", "~*", "+@all"));
            RedisSettings three = layout(
                    "",
                    shard("a", locked, "password = general"),
                    shard("b", locked, "user = clerk, password = special, database = 3"),
                    shard("c", A));
            RedisSettings two = layout(
                            "",
                            shard("a", locked),
                            shard("b", locked, "user = clerk, password = special, database = 3"))
                    .toBuilder()
                    .password("general")
                    .build();

            write(three, keys(90));
            Rebalancer.between(three, two).apply();

            assertThat(read(two, keys(90))).isEqualTo(keys(90));
            assertThat(keysOn(locked)).isBetween(1L, 89L);
            assertThat(locked.<String>call(jedis -> jedis.info("keyspace"))).contains("db0:", "db3:");
        }
    }

    @Test
    void statisticsAndHealthGoByShardName() {
        try (Redis redis = Redis.connect(first(3))) {
            assertThat(redis.stats()).extracting(NodeStats::name).containsExactly("a", "b", "c");
            assertThat(redis.health())
                    .extracting(health -> health.stats().name())
                    .containsExactly("a", "b", "c");
        }
    }

    @Test
    void theRecordIsNotOneOfTheUsersKeys() {
        write(first(3), keys(10));

        try (Redis redis = Redis.connect(first(3))) {
            assertThat(redis.dbSize()).isEqualTo(10);
            assertThat(redis.scanKeys("*")).containsExactlyInAnyOrderElementsOf(keys(10));
        }
    }
}
