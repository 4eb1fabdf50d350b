package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

class FailoverTest {

    private static final Script<Long> INCREMENT = Script.of("return redis.call('incr', KEYS[1])", Script.LONG);

    /** Replication is asynchronous, so an increment counts as acknowledged only once the replica has it too. */
    @ParameterizedTest
    @EnumSource(names = {"SENTINEL", "CLUSTER"})
    void counterSurvivesItsPrimaryBeingKilledUnderLoad(Kind kind) throws Exception {
        try (Deployment deployment = Deployment.startWithReplicas(kind);
                Redis redis = Redis.connect(
                        Clients.to(deployment).timeout(Duration.ofSeconds(2)).build())) {
            RedisServer primary = deployment.primaryOf("count");
            AtomicLong acknowledged = new AtomicLong();
            AtomicLong unknown = new AtomicLong();
            AtomicLong firstOnNewPrimary = new AtomicLong();
            AtomicBoolean killed = new AtomicBoolean();
            AtomicBoolean stop = new AtomicBoolean();
            Future<List<Object>> load = Clients.inBackground(() -> Race.run(8, caller -> {
                for (int i = 0; i < 1_000_000 && !stop.get(); i++) {
                    boolean afterKill = killed.get();
                    try {
                        long unused = caller % 2 == 0
                                ? redis.incr("count")
                                : redis.run(INCREMENT, List.of("count"), List.of());
                    } catch (NotSentException notRun) {
                        continue;
                    } catch (OutcomeUnknownException mayHaveRun) {
                        unknown.incrementAndGet();
                        continue;
                    }
                    if (afterKill) {
                        firstOnNewPrimary.compareAndSet(0, System.nanoTime());
                    }
                    (afterKill || isReplicated(redis, killed) ? acknowledged : unknown).incrementAndGet();
                }
                return caller;
            }));
            await().atMost(Clients.PATIENT).until(() -> acknowledged.get() > 200);

            primary.kill();
            killed.set(true);
            deployment.awaitFailover(primary);
            long failedOver = System.nanoTime();
            long beforeRecovery = acknowledged.get();
            await().atMost(Clients.PATIENT).until(() -> acknowledged.get() > beforeRecovery + 200);
            stop.set(true);
            load.get();

            assertThat(Long.parseLong(redis.get("count")))
                    .isBetween(acknowledged.get(), acknowledged.get() + unknown.get());
            System.out.printf(
                    "%s: first success %d ms after the failover; %s acknowledged, %s unknown%n",
                    kind, (firstOnNewPrimary.get() - failedOver) / 1_000_000, acknowledged, unknown);
        }
    }

    private static boolean isReplicated(Redis redis, AtomicBoolean killed) {
        try {
            return redis.waitReplicas("count", 1, 200) == 1 && !killed.get();
        } catch (JedisConnectionException e) {
            return false;
        }
    }

    @Test
    void clientThatCannotHearTheSentinelsStillFindsEachNewPrimary() throws Exception {
        try (Deployment deployment = Deployment.builder(Kind.SENTINEL)
                        .password("for data")
                        .sentinelPassword("for sentinels")
                        .start();
                FaultProxy sentinel =
                        FaultProxy.to(deployment.sentinels().get(0).address());
                Redis redis = Redis.connect(Clients.to(deployment)
                        .nodes(sentinel.address().toString())
                        .build())) {
            for (long round = 1; round <= 2; round++) {
                redis.ping();
                sentinel.refuse();
                RedisServer promoted =
                        deployment.failover(deployment.primaries().get(0));
                long retries = Clients.onlyNode(redis).retries();
                Future<Long> write = Clients.inBackground(() -> redis.run(INCREMENT, List.of("count"), List.of()));
                await().until(() -> Clients.onlyNode(redis).retries() > retries);
                sentinel.heal();

                assertThat(write.get()).isEqualTo(round);
                assertThat(Clients.onlyNode(redis).name())
                        .isEqualTo(promoted.address().toString());
                assertThat(redis.waitReplicas("count", 1, 10_000)).isEqualTo(1);
            }
            RedisSettings.Builder settings = Clients.to(deployment);
            assertThatThrownBy(() -> Redis.connect(
                            settings.set("sentinel.master", "typo").build()))
                    .hasMessageContaining("typo");
            assertThatThrownBy(() -> Redis.connect(
                            settings.set("sentinel.password", "guess").build()))
                    .hasMessageContaining("sentinel")
                    .hasMessageContaining("WRONGPASS");
        }
    }

    @Test
    void readOnlyRetiresOldConnectionsSoThatAMovedAddressIsFollowed() {
        try (RedisServer old = RedisServer.start();
                RedisServer promoted = RedisServer.start();
                Redis redis = Redis.connect(Clients.to(old.address()).build())) {
            long before = redis.withConnection("k", Jedis::clientId);
            old.replicaOf(promoted.address());

            assertThatThrownBy(() -> redis.incr("count")).hasMessageContaining("READONLY");
            assertThat(redis.<Long>withConnection("k", Jedis::clientId)).isNotEqualTo(before);
        }
    }
}
