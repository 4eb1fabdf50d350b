package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

class BackPressureTest {

    private final RedisServer server = RedisExtension.server();

    @Test
    void callerThatCannotGetIntoTheQueueIsToldThatNothingWasSent() {
        try (FaultProxy proxy = FaultProxy.to(server.address());
                Redis redis = Redis.connect(Route.SHARED
                        .to(proxy.address())
                        .set("shared.max-queued", 4)
                        .timeout(Duration.ofSeconds(1))
                        .build())) {
            await().ignoreExceptions().until(() -> redis.ping().equals("PONG"));
            proxy.holdReplies();
            List<Throwable> failures = Race.run(20, i -> catchThrowable(() -> redis.incr("count")));
            proxy.heal();

            assertThat(failures)
                    .filteredOn(OutcomeUnknownException.class::isInstance)
                    .hasSize(4);
            assertThat(failures).filteredOn(NotSentException.class::isInstance).hasSize(16);
            assertThat(server.<String>call(admin -> admin.get("count"))).isEqualTo("4");
            await().until(() -> Clients.onlyNode(redis).queued() == 0);
        }
    }

    @Test
    void callersBeyondTheQueueWaitForRoom() {
        try (Redis redis = Redis.connect(
                Route.SHARED.to(server.address()).set("shared.max-queued", 2).build())) {
            assertThat(Race.run(50, i -> redis.incr("count"))).doesNotHaveDuplicates();
            assertThat(redis.get("count")).isEqualTo("50");
        }
    }

    @Test
    void loneCallerUsesThePoolAndACrowdTheSharedConnection() {
        try (FaultProxy proxy = FaultProxy.to(server.address());
                Redis redis = Redis.connect(Clients.to(proxy.address()).build())) {
            redis.ping();
            assertThat(Clients.onlyNode(redis).sharedCommands()).isZero();
            proxy.holdReplies();
            Future<List<String>> crowd = Clients.inBackground(() -> Race.run(20, i -> redis.ping()));
            await().until(() -> Clients.onlyNode(redis).queued() == 16);
            proxy.heal();
            assertThat(crowd).succeedsWithin(Clients.PATIENT);
            assertThat(Clients.onlyNode(redis).pooledCommands()).isEqualTo(5);
        }
    }

    @Test
    void poolFullOfBlockedCallersDoesNotStopOtherCommands() throws Exception {
        try (Redis redis = Redis.connect(
                Clients.to(server.address()).set("pool.max-total", 1).build())) {
            Future<List<String>> blocked = Clients.inBackground(() -> redis.blpop(0, "jobs"));
            await().until(() -> Clients.onlyNode(redis).active() == 1);
            redis.rpush("jobs", "first");
            assertThat(blocked.get()).containsExactly("jobs", "first");
        }
    }

    @Test
    void blockingCommandOutlastsTheTimeout() {
        try (Redis redis = Redis.connect(
                Clients.to(server.address()).timeout(Clients.BRIEF).build())) {
            assertThat(redis.executeCommand(
                            new CommandArguments(Command.BLPOP).key("never").add(1)))
                    .isNull();
        }
    }

    @Test
    void blockingCommandOnASilentServerEndsAfterItsOwnWait() {
        try (FaultProxy proxy = FaultProxy.to(server.address());
                Redis redis = Redis.connect(
                        Clients.to(proxy.address()).timeout(Clients.BRIEF).build())) {
            await().ignoreExceptions().until(() -> redis.ping().equals("PONG"));
            proxy.goSilent();
            assertThatThrownBy(() -> redis.blpop(0.1, "jobs")).isInstanceOf(OutcomeUnknownException.class);
        }
    }

    @Test
    void closeKeepsTheCallersInterrupt() {
        Redis redis = Redis.connect(Clients.to(server.address()).build());
        Thread.currentThread().interrupt();
        redis.close();
        assertThat(Thread.interrupted()).isTrue();
    }
}
