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
import static dev.larder.sharding.Shards.recordOf;
import static dev.larder.sharding.Shards.records;
import static dev.larder.sharding.Shards.shard;
import static dev.larder.sharding.Shards.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.sharding.Rebalancer.Progress;
import dev.larder.testkit.ChildJvm;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

@ExtendWith(Shards.class)
class RebalanceFaultTest {

    private static final List<String> KEYS = keys(600);
    private static final RedisSettings THREE = first(3);
    private static final RedisSettings FOUR = first(4);
    private static final Rebalancer GROW = Rebalancer.between(THREE, FOUR);

    static final class Stopped extends RuntimeException {}

    static void stopOnceKeysHaveMoved(Progress progress) {
        if (progress.moved() > 0) {
            throw new Stopped();
        }
    }

    private static void growHalfWay() {
        write(THREE, KEYS);
        assertThatThrownBy(() -> GROW.apply(RebalanceFaultTest::stopOnceKeysHaveMoved))
                .isInstanceOf(Stopped.class);
    }

    private static void assertEveryKeyIsThereOnce(RedisSettings settings) {
        assertThat(read(settings, KEYS)).isEqualTo(KEYS);
        assertThat(ALL.stream().mapToLong(Shards::keysOn).sum()).isEqualTo(KEYS.size());
    }

    /** Shard a stays, b leaves and c joins; records are written in the order a, c, b. */
    @ParameterizedTest
    @CsvSource({
        "0, preparing", "2, preparing", "1, preparing",
        "0, moving", "2, moving", "1, moving",
        "0, DUMP", "2, RESTORE", "0, UNLINK",
        "1, DUMP", "0, RESTORE", "1, UNLINK",
        "0, settled", "2, settled"
    })
    void stoppedAfterAnyStepItRefusesClientsAndFinishesWhenRunAgain(int server, String step) {
        try (FaultProxy a = FaultProxy.to(A.address());
                FaultProxy b = FaultProxy.to(B.address());
                FaultProxy c = FaultProxy.to(C.address())) {
            RedisSettings from = layout("", shard("a", a.address()), shard("b", b.address()));
            RedisSettings to = layout("", shard("a", a.address()), shard("c", c.address()));
            Rebalancer rebalancer = Rebalancer.between(from, to);
            write(from, KEYS);
            List.of(a, b, c).get(server).cutReplyTo(step);

            assertThatThrownBy(rebalancer::apply).hasMessageContaining("The rebalance is unfinished");
            assertRefused(from);
            if (server == 2 && step.equals("settled")) {
                assertEveryKeyIsThereOnce(to); // Only the empty server that leaves is still to be told.
            } else {
                assertRefused(to).hasMessageContaining("run it again");
            }

            assertThat(rebalancer.apply().misplaced()).isZero();
            assertEveryKeyIsThereOnce(to);
            assertThat(records().subList(0, 3)).allMatch(record -> record.contains("state settled"));
        }
    }

    /** Moves everything from one server to another. */
    public static final class Child {
        public static void main(String[] addresses) {
            Rebalancer.between(only(addresses[0]), only(addresses[1])).apply();
        }

        static RedisSettings only(String address) {
            return RedisSettings.builder()
                    .set("topology", "sharded")
                    .set("sharding.shards", List.of(Map.of("name", address, "address", address)))
                    .build();
        }

        private Child() {}
    }

    @Test
    void whileOneRunsAnotherIsRefusedAndAfterAKillItTakesOver() {
        try (FaultProxy source = FaultProxy.to(A.address())) {
            RedisSettings from = Child.only(source.address().toString());
            RedisSettings to = Child.only(B.address().toString());
            write(from, KEYS);
            FaultProxy.Stall delete = source.stallNextRequest("UNLINK");
            try (ChildJvm first = ChildJvm.start(
                    Child.class, source.address().toString(), B.address().toString())) {
                delete.awaitHeld();
                assertThatThrownBy(Rebalancer.between(from, to)::apply).hasMessageContaining("larder-rebalancer");
                first.kill();
            }
            source.close();
            assertThat(List.of(keysOn(A), keysOn(B))).containsOnly((long) KEYS.size());

            try (FaultProxy again = FaultProxy.to(A.address())) {
                RedisSettings moved = layout("", shard(source.address().toString(), again.address()));
                Rebalancer.between(moved, to).apply();
            }
            assertEveryKeyIsThereOnce(to);
        }
    }

    @Test
    void anUnfinishedRebalanceHasItsOwnRecordAndCanBeTurnedBack() {
        growHalfWay();

        assertThat(recordOf(D)).isEqualTo("""
                version 1
                state moving
                layout slots "a"=1 "b"=1 "c"=1
                shard none
                next-layout slots "a"=1 "b"=1 "c"=1 "d"=1
                next-shard "d"
                """);
        assertThatThrownBy(Rebalancer.between(THREE, first(2))::apply).hasMessageContaining("finish one rebalance");
        Rebalancer.between(FOUR, THREE).apply();
        assertEveryKeyIsThereOnce(THREE);
    }

    @Test
    void aShardThatLostItsDataHalfWayIsNotPassedOver() {
        growHalfWay();
        D.call(Jedis::flushAll);

        assertRefused(FOUR);
        assertThatThrownBy(GROW::apply).hasMessageContainingAll("Shard d", "lost its layout record");
    }

    @Test
    void aConflictThatArisesOnTheWayLeavesBothValuesAndTheRebalanceOpen() {
        String key = keyMoving(THREE, 0, FOUR, 3);
        write(THREE, List.of(key));

        assertThatThrownBy(() -> GROW.apply(progress -> D.call(d -> d.set(key, "other"))))
                .hasMessageContainingAll(key, "different values", "unfinished");
        assertThat(Stream.of(A, D).map(server -> server.call(jedis -> jedis.get(key))))
                .containsExactly(key, "other");
        assertRefused(FOUR);

        D.call(d -> d.del(key));
        GROW.apply();
        assertThat(read(FOUR, List.of(key))).containsExactly(key);
    }

    @Test
    void itRefusesWhileTheApplicationIsConnectedWhichOnceItReconnectsIsRefusedInTurn() {
        write(THREE, KEYS);
        try (Redis application =
                Redis.connect(THREE.toBuilder().clientName("shop").build())) {
            assertThatThrownBy(GROW::apply).hasMessageContainingAll("Shard a", "shop from 127.0.0.1", "Stop the");
            assertThat(application.get(KEYS.get(0))).isEqualTo(KEYS.get(0));

            ALL.forEach(server -> server.call(jedis ->
                    jedis.clientKill(ClientKillParams.clientKillParams().type(ClientType.NORMAL))));
            GROW.apply(progress ->
                    assertThatThrownBy(() -> application.get(KEYS.get(0))).hasMessageContaining("in a rebalance"));

            assertThatThrownBy(() -> application.set(KEYS.get(0), "late")).isInstanceOf(LayoutException.class);
        }
        assertEveryKeyIsThereOnce(FOUR);
    }

    @Test
    void aClientThatSlipsInBeforeTheMarksIsSeenAndTheMarksAreTakenBack() {
        try (FaultProxy a = FaultProxy.to(A.address())) {
            RedisSettings from = layout("", shard("a", a.address()));
            write(from, KEYS);
            List<String> records = records();
            FaultProxy.Stall mark = a.stallNextRequest("preparing");
            CompletableFuture<?> run = CompletableFuture.supplyAsync(
                    Rebalancer.between(from, layout("", shard("a", a.address()), shard("b", B)))::apply);
            mark.awaitHeld();

            try (Redis application = Redis.connect(from)) {
                mark.release();
                assertThatThrownBy(run::join).hasMessageContaining("Stop the application");
                assertThat(application.dbSize()).isEqualTo(KEYS.size());
            }
            assertThat(records()).isEqualTo(records);
        }
    }

    @Test
    void aClientThatChecksNoRecordKeepsTheRebalanceFromEnding() {
        write(THREE, KEYS);
        try (Jedis old = new Jedis(B.address())) {
            assertThatThrownBy(() -> GROW.apply(progress -> old.ping()))
                    .hasMessageContainingAll("Shard b", "other connection", "unfinished");
        }
    }

    @Test
    void bystandersAndOtherDatabasesAreNotTheApplication() {
        write(THREE, KEYS);
        try (Jedis exporter = A.client();
                Jedis neighbour = B.client()) {
            exporter.clientSetname("exporter");
            neighbour.select(5);

            GROW.ignoringClients(List.of("exporter")).apply();
        }
        assertEveryKeyIsThereOnce(FOUR);
    }

    @ParameterizedTest
    @ValueSource(strings = {"allkeys-lru", "noeviction"})
    void aReceiverWithoutRoomLosesNothing(String policy) {
        try (RedisServer small = RedisServer.start("--maxmemory", "3mb", "--maxmemory-policy", policy)) {
            RedisSettings from = layout("", shard("a", A));
            RedisSettings to = layout("", shard("small", small));
            String value = "x".repeat(10_000);
            try (Redis redis = Redis.connect(from)) {
                KEYS.forEach(key -> redis.set(key, value));
            }

            assertThatThrownBy(Rebalancer.between(from, to)::apply).hasMessageContainingAll("Shard small", "maxmemory");
            small.call(jedis -> jedis.configSet("maxmemory", "100mb"));
            Rebalancer.between(from, to).apply();

            assertThat(read(to, KEYS)).containsOnly(value);
        }
    }

    @Test
    void aKeyTooBigForTheReceiverIsNamedAndKept() {
        try (RedisServer strict = RedisServer.start("--proto-max-bulk-len", "1mb")) {
            byte[] value = new byte[5 << 20];
            new Random(1).nextBytes(value);
            A.call(a -> a.set(new byte[] {'b', 'i', 'g', -1}, value));

            assertThatThrownBy(Rebalancer.between(layout("", shard("a", A)), layout("", shard("b", strict)))::apply)
                    .hasMessageContainingAll("\"big\\xff\"");
            assertThat(keysOn(A)).isOne();
        }
    }

    @Test
    void aKeyLeavesItsOldShardOnlyOnceTheReceiversReplicaHasIt() {
        try (RedisServer primary = RedisServer.start();
                RedisServer replica = RedisServer.start()) {
            replica.replicaOf(primary.address());
            RedisSettings from = layout("", shard("a", A));
            Rebalancer rebalancer = Rebalancer.between(from, layout("", shard("b", primary)));
            write(from, KEYS);

            assertThatThrownBy(Rebalancer.between(from, layout("", shard("b", replica)))::plan)
                    .hasMessageContaining("is a replica");
            replica.freeze();
            assertThatThrownBy(rebalancer.withTimeout(Duration.ofSeconds(2))::apply)
                    .hasMessageContaining("no replica that keeps up");
            assertThat(keysOn(A)).isEqualTo(KEYS.size());

            replica.thaw();
            rebalancer.apply();
            assertThat(keysOn(replica)).isEqualTo(KEYS.size());
        }
    }

    @Test
    void aShardThatIsDownIsNamedAndNothingChanges() {
        write(THREE, KEYS);
        try (FaultProxy down = FaultProxy.to(D.address())) {
            down.refuse();
            RedisSettings to = layout("", shard("a", A), shard("oslo", down.address()));

            assertThatThrownBy(Rebalancer.between(THREE, to)::apply)
                    .isInstanceOf(RebalanceException.class)
                    .hasMessageContaining("Shard oslo");
        }
        assertEveryKeyIsThereOnce(THREE);
        await().until(() -> !A.<String>call(Jedis::clientList).contains("larder-rebalancer"));
    }

    @Test
    void anInterruptStopsIt() {
        write(THREE, KEYS);

        assertThatThrownBy(() -> GROW.apply(progress -> Thread.currentThread().interrupt()))
                .isInstanceOf(RebalanceException.class);
        assertThat(Thread.interrupted()).isTrue();
        GROW.apply();
        assertEveryKeyIsThereOnce(FOUR);
    }
}
