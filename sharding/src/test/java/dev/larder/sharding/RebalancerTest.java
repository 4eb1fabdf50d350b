package dev.larder.sharding;

import static dev.larder.sharding.LayoutCheckTest.assertRefused;
import static dev.larder.sharding.Shards.A;
import static dev.larder.sharding.Shards.ALL;
import static dev.larder.sharding.Shards.B;
import static dev.larder.sharding.Shards.C;
import static dev.larder.sharding.Shards.D;
import static dev.larder.sharding.Shards.first;
import static dev.larder.sharding.Shards.keyMoving;
import static dev.larder.sharding.Shards.keys;
import static dev.larder.sharding.Shards.keysOn;
import static dev.larder.sharding.Shards.layout;
import static dev.larder.sharding.Shards.read;
import static dev.larder.sharding.Shards.records;
import static dev.larder.sharding.Shards.shard;
import static dev.larder.sharding.Shards.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.sharding.RebalancePlan.Load;
import dev.larder.sharding.RebalancePlan.Move;
import dev.larder.sharding.Rebalancer.Progress;
import dev.larder.testkit.FaultProxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;

@ExtendWith(Shards.class)
class RebalancerTest {

    private static final List<String> KEYS = keys(2000);
    private static final RedisSettings THREE = first(3);
    private static final RedisSettings FOUR = first(4);
    private static final Rebalancer GROW = Rebalancer.between(THREE, FOUR);
    private static final String A_TO_D = keyMoving(THREE, 0, FOUR, 3);

    static Stream<Named<RedisSettings>> changes() {
        return Stream.of(
                Named.of("add", FOUR),
                Named.of("remove", first(2)),
                Named.of("reweight", layout("", shard("a", A, "weight = 3"), shard("b", B), shard("c", C))),
                Named.of("replace", layout("", shard("a", A), shard("b", B), shard("c", D))),
                Named.of("swap", layout("", shard("a", B), shard("b", A), shard("c", C))),
                Named.of("to modulo", first(4, "strategy = modulo")),
                Named.of("to a ring", first(3, "strategy = jedis-3")),
                Named.of("to a user's own", first(3, "strategy = dev.larder.sharding.ByLastByte")));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void everyKeyIsFoundOnceAfterAChange(RedisSettings target) {
        write(THREE, KEYS);
        List<Progress> progress = new ArrayList<>();

        RebalancePlan plan = Rebalancer.between(THREE, target).apply(progress::add);

        assertThat(read(target, KEYS)).isEqualTo(KEYS);
        assertThat(ALL.stream().mapToLong(Shards::keysOn).sum()).isEqualTo(KEYS.size());
        assertThat(plan.shards()).extracting(Load::shard).doesNotHaveDuplicates();
        assertThat(progress)
                .startsWith(new Progress(0, plan.keysToMove()))
                .endsWith(new Progress(plan.keysToMove(), plan.keysToMove()));
        assertRefused(THREE);
    }

    @Test
    void aPlanForetellsTheResultAndChangesNothing() {
        write(THREE, KEYS);
        List<Long> before = ALL.stream().map(Shards::keysOn).toList();
        List<String> records = records();
        RebalancePlan plan;
        try (Redis application = Redis.connect(THREE)) {
            plan = GROW.plan();
            assertThat(application.dbSize()).isEqualTo(plan.keys());
        }

        assertThat(records()).isEqualTo(records);
        assertThat(plan.shards()).extracting(Load::before).isEqualTo(before);
        assertThat(GROW.apply()).isEqualTo(plan);
        assertThat(plan.shards())
                .extracting(Load::after)
                .isEqualTo(ALL.stream().map(Shards::keysOn).toList());
        assertThat(plan.moves())
                .containsExactly(
                        new Move("a", "d", before.get(0) - keysOn(A)),
                        new Move("b", "d", before.get(1) - keysOn(B)),
                        new Move("c", "d", before.get(2) - keysOn(C)));
        assertThat(GROW.apply())
                .extracting(RebalancePlan::keysToMove, RebalancePlan::misplaced)
                .containsOnly(0L);
    }

    @Test
    void aRemovedShardIsEmptyTurnsOldClientsAwayAndMayJoinAgain() {
        write(THREE, KEYS);
        Rebalancer.between(THREE, first(2)).apply();

        assertThat(keysOn(C)).isZero();
        assertRefused(layout("", shard("c", C))).hasMessageContaining("was removed by a rebalance");
        Rebalancer.between(first(2), FOUR).apply();
        assertThat(read(FOUR, KEYS)).isEqualTo(KEYS);
    }

    @ParameterizedTest
    @EnumSource
    void aValueKeepsItsContentsAndTimeToLive(EveryType type) {
        String lasting = A_TO_D;
        String expiring = "{" + A_TO_D + "}:expiring";
        Object contents;
        try (Redis redis = Redis.connect(THREE)) {
            type.create(redis, lasting);
            type.create(redis, expiring);
            redis.expire(expiring, 5000);
            contents = type.contents(redis, lasting);
        }

        GROW.apply();

        try (Jedis d = D.client()) {
            assertThat(List.of(type.contents(d, lasting), type.contents(d, expiring)))
                    .containsOnly(contents);
            assertThat(d.ttl(lasting)).isEqualTo(-1);
            assertThat(d.ttl(expiring)).isBetween(4800L, 5010L);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anEqualCopyIsMergedAndADifferentOneIsReported(EveryType type) {
        try (Jedis a = A.client();
                Jedis d = D.client()) {
            type.create(a, A_TO_D);
            type.create(d, A_TO_D);
            d.expire(A_TO_D, 5000);
            assertThat(GROW.plan().conflicts()).isZero();
            type.alter(d, A_TO_D);
            assertThat(GROW.plan().conflicts()).isOne();
            d.del(A_TO_D);
            type.create(d, A_TO_D);
            d.expire(A_TO_D, 5000);
            if (type == EveryType.SET) {
                assertThat(a.dump(A_TO_D)).isNotEqualTo(d.dump(A_TO_D));
            }
        }

        GROW.apply();

        assertThat(keysOn(A)).isZero();
        assertThat(D.<Long>call(d -> d.ttl(A_TO_D))).isEqualTo(-1);
    }

    @Test
    void aConflictStopsEverythingBeforeItBegins() {
        write(THREE, List.of(A_TO_D, "other"));
        B.call(b -> b.set(A_TO_D, "stale"));
        List<StrayKey> strays = new ArrayList<>();

        assertThat(GROW.plan(strays::add).misplaced()).isOne();
        assertThat(strays).singleElement().satisfies(stray -> {
            assertThat(stray.key()).asString().isEqualTo(A_TO_D);
            assertThat(stray.shard()).isEqualTo("b");
            assertThat(stray.conflictsWith()).contains("a");
        });
        assertThatThrownBy(GROW::apply)
                .isInstanceOf(RebalanceException.class)
                .hasMessageContaining("\"" + A_TO_D + "\" on b differs from its copy on a");
        assertThat(read(THREE, List.of(A_TO_D))).containsExactly(A_TO_D);
        assertThat(B.<String>call(b -> b.get(A_TO_D))).isEqualTo("stale");
    }

    @Test
    void aMisplacedKeyIsReportedAndTakenHome() {
        write(THREE, List.of());
        B.call(b -> b.set(A_TO_D, A_TO_D));
        List<StrayKey> strays = new ArrayList<>();
        Rebalancer repair = Rebalancer.between(THREE, THREE);

        assertThat(repair.plan(strays::add).misplaced()).isOne();
        assertThat(strays).singleElement().hasToString("\"" + A_TO_D + "\" is misplaced on b");
        repair.apply();
        assertThat(read(THREE, List.of(A_TO_D))).containsExactly(A_TO_D);
    }

    @Test
    void binaryKeysAndValuesLargerThanABatchMove() {
        Random random = new Random(1);
        List<byte[]> keys = IntStream.range(0, 6)
                .mapToObj(i -> new byte[] {0, -1, '*', '\r', '\n', (byte) i})
                .toList();
        byte[] big = new byte[5 << 20];
        random.nextBytes(big);
        RedisSettings from = layout("", shard("a", A));
        RedisSettings to = layout("", shard("b", B));
        try (Redis redis = Redis.connect(from)) {
            keys.forEach(key -> redis.set(key, key[5] % 2 == 0 ? big : key));
        }
        List<Progress> batches = new ArrayList<>();

        Rebalancer.between(from, to).apply(batches::add);

        assertThat(batches).as("the start, and a batch for each big value").hasSizeGreaterThan(3);
        try (Redis redis = Redis.connect(to)) {
            assertThat(keys).allMatch(key -> Arrays.equals(redis.get(key), key[5] % 2 == 0 ? big : key));
        }
    }

    @Test
    void aKeyThatExpiresOnTheWayDoesNotLiveForEver() throws Exception {
        try (FaultProxy proxy = FaultProxy.to(A.address())) {
            A.call(a -> a.set("brief", "x", SetParams.setParams().ex(5000)));
            Rebalancer rebalancer = Rebalancer.between(
                            layout("", shard("a", proxy.address())), layout("", shard("b", B)))
                    .ignoringClients(List.of("127.0.0.1"));
            FaultProxy.Stall afterTheDump = proxy.stallNextRequest("PTTL");
            CompletableFuture<RebalancePlan> run = CompletableFuture.supplyAsync(rebalancer::apply);
            afterTheDump.awaitHeld();
            A.call(a -> a.pexpire("brief", 0));
            afterTheDump.release();

            assertThat(run.get().keysToMove()).isOne();
            assertThat(keysOn(B)).isZero();
        }
    }

    @Test
    void oneServerUnderTwoAddressesKeepsItsKeys() {
        write(THREE, KEYS);
        try (FaultProxy alias = FaultProxy.to(A.address())) {
            RedisSettings twice = layout("", shard("a", A), shard("b", B), shard("c", C), shard("d", alias.address()));
            RedisSettings renamed = layout("", shard("a", alias.address()), shard("b", B));

            assertThatThrownBy(Rebalancer.between(THREE, twice)::apply).hasMessageContaining("the same server");
            Rebalancer.between(THREE, renamed).apply();
            assertThat(read(renamed, KEYS)).isEqualTo(KEYS);
        }
    }

    @Test
    void aJoiningServerWithSomeoneElsesKeysIsRefused() {
        write(THREE, KEYS);
        keys(20).forEach(key -> D.call(d -> d.set("theirs:" + key, "x")));

        assertThatThrownBy(GROW::apply).hasMessageContainingAll("A joining server holds", "theirs:");
        assertThat(keysOn(D)).isEqualTo(20);
    }

    @Test
    void theOldLayoutMustBeTheOneOnRecord() {
        write(THREE, KEYS);

        assertThatThrownBy(Rebalancer.between(first(2), FOUR)::apply)
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining("Start from the layout on record");
        assertThat(read(THREE, KEYS)).isEqualTo(KEYS);
    }
}
