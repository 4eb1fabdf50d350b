package dev.larder.sharding;

import static dev.larder.sharding.Shards.A;
import static dev.larder.sharding.Shards.ALL;
import static dev.larder.sharding.Shards.B;
import static dev.larder.sharding.Shards.C;
import static dev.larder.sharding.Shards.D;
import static dev.larder.sharding.Shards.RECORD;
import static dev.larder.sharding.Shards.first;
import static dev.larder.sharding.Shards.keyOn;
import static dev.larder.sharding.Shards.keys;
import static dev.larder.sharding.Shards.keysOn;
import static dev.larder.sharding.Shards.layout;
import static dev.larder.sharding.Shards.read;
import static dev.larder.sharding.Shards.recordOf;
import static dev.larder.sharding.Shards.records;
import static dev.larder.sharding.Shards.shard;
import static dev.larder.sharding.Shards.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.larder.core.NotSentException;
import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Jedis;

@ExtendWith(Shards.class)
class LayoutCheckTest {

    private static final String UNCHECKED = "layout-check = off";

    static AbstractThrowableAssert<?, ?> assertRefused(RedisSettings settings) {
        return assertThatThrownBy(() -> Redis.connect(settings).close()).isInstanceOf(LayoutException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            strategy = slots                    | slots "a"=2 "b \\"1\\""=1                       | "a"
            strategy = modulo                   | modulo #0=1 #1=2                               | #1
            strategy = jedis-2.9, hash = md5    | jedis-2.9 md5 "a"=2 "b \\"1\\""=1               | "a"
            strategy = jedis-3, key-tags = true | jedis-3 murmur key-tags "\\\\{(.+?)\\\\}" "a"=2 "b \\"1\\""=1 | "a"
            strategy = dev.larder.sharding.ByLastByte | custom "dev.larder.sharding.ByLastByte" "b \\"1\\""=1 "a"=2 | "a"
            """)
    void theRecordKeepsItsFormat(String options, String layout, String shard) {
        Redis.connect(layout(options, shard("b \\\"1\\\"", B), shard("a", A, "weight = 2")))
                .close();

        assertThat(recordOf(A)).isEqualTo("version 1\nstate settled\nlayout " + layout + "\nshard " + shard + "\n");
    }

    @Test
    void anotherLayoutIsRefusedAndLeavesNoTrace() {
        write(first(3), List.of());
        List<String> records = records();

        assertRefused(first(4)).hasMessageContainingAll("[slots \"a\"=1 \"b\"=1 \"c\"=1]", "\"d\"=1]", "Rebalancer");
        assertRefused(first(2));
        assertRefused(first(3, "strategy = modulo"));
        assertRefused(layout("", shard("a", A), shard("b", B), shard("c", C, "weight = 2")));
        assertRefused(layout("", shard("a", A), shard("b", B), shard("z", C)));
        assertThat(records()).isEqualTo(records);
    }

    @Test
    void swappedAddressesAreRefused() {
        write(first(3), List.of());

        assertRefused(layout("", shard("a", B), shard("b", A), shard("c", C))).hasMessageContaining("swapped");
    }

    @Test
    void whereOrderPlacesKeysAnotherOrderIsRefused() {
        write(first(2, "strategy = modulo"), List.of());

        assertRefused(layout("strategy = modulo", shard("b", B), shard("a", A))).hasMessageContaining("order");
    }

    @Test
    void namedShardsThatTieForAPointMayNotChangeOrder() {
        // MD5 gives 32 bits, so some of this many points collide.
        String options = "strategy = jedis-2.9, hash = md5";
        String a = shard("a", A, "weight = 800");
        String b = shard("b", B, "weight = 800");

        assertThat(ShardingStrategy.from(layout(options, a, b)).toString())
                .isNotEqualTo(ShardingStrategy.from(layout(options, b, a)).toString());
    }

    @Test
    void oneServerUnderTwoAddressesIsRefused() {
        try (FaultProxy alias = FaultProxy.to(A.address())) {
            assertRefused(layout("", shard("a", A), shard("b", alias.address())))
                    .hasMessageContaining("the same server");
        }
    }

    @Test
    void aFlushedShardGetsItsRecordBackOnlyFromTheRightClient() {
        write(first(3), keys(30));
        String record = recordOf(B);
        B.call(Jedis::flushAll);

        assertRefused(first(4));
        assertThat(recordOf(B)).isNull();
        write(first(3), List.of());
        assertThat(recordOf(B)).isEqualTo(record);
    }

    @Test
    void aRunningClientChecksAReplacedServer() {
        try (FaultProxy proxy = FaultProxy.to(B.address())) {
            RedisSettings settings = layout("", shard("a", A), shard("b", proxy.address()));
            String key = keyOn(settings, 1);
            write(layout("", shard("other", C)), List.of());
            try (Redis redis = Redis.connect(settings)) {
                proxy.redirect(C.address());
                await().untilAsserted(() ->
                        assertThatThrownBy(() -> redis.set(key, "x")).isInstanceOf(LayoutException.class));
                assertThat(keysOn(C)).isZero();

                proxy.redirect(D.address());
                await().ignoreExceptions().until(() -> redis.set(key, "x").equals("OK"));
                assertThat(recordOf(D)).isEqualTo(recordOf(B));
            }
        }
    }

    @Test
    void oldDataIsAdoptedOnlyIfItLiesRight() {
        write(first(3, UNCHECKED), keys(400));
        long moving = Rebalancer.between(first(3), first(4)).plan().keysToMove();

        assertRefused(first(4)).hasMessageContainingAll(moving / 4 + ".", "(" + moving + " of 400)");
        assertThat(records()).containsOnlyNulls();
        assertThat(read(first(3), keys(400))).isEqualTo(keys(400));
        assertThat(records().subList(0, 3)).doesNotContainNull();
    }

    @Test
    void knownStraysCanBeAllowedAndDoNotLockOutAShardThatLosesItsRecord() {
        write(first(2, UNCHECKED), keys(400));
        A.call(jedis -> jedis.set(keyOn(first(2), 1), "stray"));

        assertRefused(first(2)).hasMessageContainingAll("Shard a", "0.2%", "max-misplaced-percent");
        write(first(2, "max-misplaced-percent = 1"), List.of());
        A.call(jedis -> jedis.del(RECORD));
        write(first(2), List.of());
        assertThat(recordOf(A)).isNotNull();
    }

    @Test
    void aShardThatWasDownAtFirstIsSampledWhenItReturns() {
        try (FaultProxy proxy = FaultProxy.to(C.address())) {
            RedisSettings settings = layout("", shard("a", A), shard("b", B), shard("c", proxy.address()));
            C.call(jedis -> jedis.set(keyOn(settings, 0), "belongs on a"));
            proxy.refuse();
            write(settings, List.of());
            proxy.heal();

            assertRefused(settings).hasMessageContainingAll("Shard c", "100.0%");
        }
    }

    @Test
    void aSilentShardDoesNotKeepTheOthersFromTheirRecords() {
        try (FaultProxy proxy = FaultProxy.to(C.address())) {
            RedisSettings settings = layout("", shard("a", A), shard("b", B), shard("c", proxy.address())).toBuilder()
                    .timeout(Duration.ofMillis(1500))
                    .build();
            proxy.goSilent();

            try (Redis redis = Redis.connect(settings)) {
                assertThat(redis.set(keyOn(settings, 0), "x")).isEqualTo("OK");
                assertThat(records().subList(0, 2)).doesNotContainNull();
            }
        }
    }

    @Test
    void aShardThatCannotServeItsDataYetCountsAsDown() {
        try (RedisServer unready = RedisServer.start("--replica-serve-stale-data", "no");
                FaultProxy absentPrimary = FaultProxy.to(D.address())) {
            absentPrimary.refuse();
            unready.call(jedis -> jedis.replicaof(
                    absentPrimary.address().getHost(), absentPrimary.address().getPort()));
            RedisSettings settings = layout("", shard("a", A), shard("b", unready));

            try (Redis redis = Redis.connect(settings)) {
                assertThat(redis.set(keyOn(settings, 0), "x")).isEqualTo("OK");
                assertThatThrownBy(() -> redis.set(keyOn(settings, 1), "x")).isInstanceOf(NotSentException.class);
            }
        }
    }

    @RepeatedTest(5)
    void ofClientsThatStartTogetherAndDisagreeOneSideWins() {
        List<RedisSettings> sides = List.of(first(4), first(4, "strategy = modulo"));

        List<Boolean> admitted = Race.run(4, client -> {
            try (Redis redis = Redis.connect(sides.get(client % 2))) {
                return redis.dbSize() == 0;
            } catch (LayoutException e) {
                return false;
            }
        });

        assertThat(admitted).isIn(List.of(true, false, true, false), List.of(false, true, false, true));
        assertThat(records()).allMatch(record -> record.contains(admitted.get(0) ? "slots" : "modulo"));
    }

    @Test
    void aNewerOrDamagedRecordIsRefusedAndKept() {
        A.call(jedis -> jedis.set(RECORD, "version 2\nanything"));
        assertRefused(first(2)).hasMessageContainingAll("version 2", "Upgrade");
        assertThatThrownBy(Rebalancer.between(first(2), first(3))::apply).hasMessageContaining("version 2");
        assertThat(recordOf(A)).isEqualTo("version 2\nanything");

        A.call(jedis -> jedis.set(RECORD, "version 1\nstate moving\nlayout x\nshard y\n"));
        assertRefused(first(2)).hasMessageContaining("something other than a layout record");

        ALL.forEach(server -> server.call(Jedis::flushAll));
        A.call(jedis -> jedis.sadd(RECORD, "x"));
        assertRefused(first(2)).hasMessageContaining("something other than a layout record");
    }

    @Test
    void aFullServerThatCannotStoreItsRecordStillServes() {
        try (RedisServer full = RedisServer.start()) {
            full.call(jedis -> jedis.set("key:0", "key:0"));
            full.call(jedis -> jedis.configSet("maxmemory", "1"));

            assertThat(read(layout("", shard("a", full)), keys(1))).isEqualTo(keys(1));
        }
    }

    @Test
    void withTheCheckOffNothingIsReadOrWritten() {
        write(first(3), keys(100));

        assertThat(read(first(4, UNCHECKED), keys(100))).containsNull();
        assertThat(recordOf(D)).isNull();
    }
}
