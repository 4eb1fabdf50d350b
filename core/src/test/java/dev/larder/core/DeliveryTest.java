package dev.larder.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Request;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import dev.larder.testkit.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Response;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.params.ClientKillParams;

/** What happens to a command when the network or the server fails, on either route. */
@ParameterizedClass
@EnumSource(Route.class)
class DeliveryTest {

    @Parameter
    Route route;

    private final RedisServer server = RedisExtension.server();
    private final FaultProxy proxy = FaultProxy.to(server.address());
    private Redis redis;

    @AfterEach
    void close() {
        if (redis != null) {
            redis.close();
        }
        proxy.close();
    }

    private void connect(Duration timeout) {
        redis = Redis.connect(route.to(proxy.address()).timeout(timeout).build());
        await().ignoreExceptions().until(() -> redis.mset("a", "A", "b", "B").equals("OK"));
    }

    @Test
    void lateReplyNeverReachesTheNextCaller() {
        connect(Clients.BRIEF);
        proxy.holdReplies();
        assertThatThrownBy(() -> redis.get("a"))
                .isInstanceOf(OutcomeUnknownException.class)
                .hasMessageContaining(proxy.address().toString());
        proxy.heal();
        assertThat(redis.get("b")).isEqualTo("B");
    }

    @Test
    void writeWhoseReplyIsCutRunsOnceAndIsReportedUnknown() {
        connect(Clients.PATIENT);
        proxy.cutReplyTo("INCR");
        assertThatThrownBy(() -> redis.incr("count")).isInstanceOf(OutcomeUnknownException.class);
        assertThat(redis.get("count")).isEqualTo("1");
        assertThat(Clients.onlyNode(redis).outcomeUnknown()).isEqualTo(1);
    }

    @Test
    void readWhoseReplyIsCutIsRetried() {
        connect(Clients.PATIENT);
        FaultProxy.Watch cut = proxy.cutReplyTo("GET");
        assertThat(redis.get("a")).isEqualTo("A");
        assertThat(cut.forwarded()).isEqualTo(1);
        assertThat(Clients.onlyNode(redis).retries()).isPositive();
    }

    @Test
    void pipelineThatLosesItsConnectionSaysWhatBecameOfEachCommand() {
        connect(Clients.PATIENT);
        proxy.cutReplyTo("INCR");
        RedisPipeline pipeline = redis.pipelined();
        Response<Long> write = pipeline.incr("count");
        Response<String> read = pipeline.get("b");
        assertThatThrownBy(pipeline::sync).isInstanceOf(OutcomeUnknownException.class);
        assertThatThrownBy(write::get).isInstanceOf(OutcomeUnknownException.class);
        assertThat(read.get()).isEqualTo("B");
        assertThat(redis.get("count")).isEqualTo("1");
    }

    @Test
    void pipelinedReadIsNotRetriedPastALaterWriteToItsKey() {
        connect(Clients.PATIENT);
        proxy.cutReplyTo("GET");
        RedisPipeline pipeline = redis.pipelined();
        Response<String> before = pipeline.get("a");
        pipeline.set("a", "changed");
        assertThatThrownBy(pipeline::sync).isInstanceOf(OutcomeUnknownException.class);
        assertThatThrownBy(before::get).isInstanceOf(OutcomeUnknownException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void interruptedCallerKeepsItsFlagAndHarmsNobody(boolean virtual) throws Exception {
        connect(Clients.PATIENT);
        Race.run(2, i -> redis.blpop(0.05, "warm-up"));
        FaultProxy.Watch gets = proxy.watch("GET");
        proxy.holdReplies();
        FutureTask<Boolean> victim = new FutureTask<>(() -> {
            assertThatThrownBy(() -> redis.get("a")).isInstanceOf(JedisConnectionException.class);
            return Thread.currentThread().isInterrupted();
        });
        Thread thread = (virtual ? Threads.virtualIfAvailable() : Threads.platform()).newThread(victim);
        thread.start();
        gets.awaitForwarded();
        Future<Long> bystander = Clients.inBackground(() -> redis.incr("count"));
        thread.interrupt();

        assertThat(victim.get()).isTrue();
        proxy.heal();
        assertThat(bystander.get()).isEqualTo(1);
        assertThat(redis.get("b")).isEqualTo("B");
    }

    @Test
    void callerThatIsAlreadyInterruptedSendsNothing() {
        connect(Clients.PATIENT);
        Thread.currentThread().interrupt();
        Throwable failure = catchThrowable(() -> redis.incr("count"));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).isInstanceOf(NotSentException.class);
        assertThat(redis.get("count")).isNull();
    }

    @Test
    void oneCallersTimeoutDoesNotFailACallBehindIt() throws Exception {
        connect(Clients.PATIENT);
        Race.run(2, i -> redis.blpop(0.05, "warm-up"));
        FaultProxy.Watch gets = proxy.watch("GET");
        proxy.holdReplies();
        Future<Throwable> hasty = Clients.inBackground(() -> redis.gateway()
                .call(Request.of(new CommandArguments(Command.GET).key("a")), Deadline.after(Clients.BRIEF))
                .failure());
        gets.awaitForwarded();
        Future<Long> patient = Clients.inBackground(() -> redis.incr("count"));

        assertThat(hasty.get()).isInstanceOf(OutcomeUnknownException.class);
        proxy.heal();
        assertThat(patient.get()).isEqualTo(1);
    }

    @Test
    void fullSocketBufferEndsAtTheTimeout() {
        connect(Clients.BRIEF);
        proxy.holdRequests();
        assertThatThrownBy(() -> redis.set("big".getBytes(UTF_8), new byte[32 << 20]))
                .isInstanceOf(OutcomeUnknownException.class);
        proxy.cutConnections();
        proxy.heal();
        await().ignoreExceptions().until(() -> "A".equals(redis.get("a")));
    }

    @Test
    void silentConnectionIsReplaced() {
        connect(Clients.BRIEF);
        proxy.stallNextRequest("STRLEN");
        assertThatThrownBy(() -> redis.strlen("a")).isInstanceOf(OutcomeUnknownException.class);
        assertThat(redis.get("b")).isEqualTo("B");
    }

    @Test
    void commandThatCouldNotBeSentInTimeIsNeverSent() {
        proxy.refuse();
        redis = Redis.connect(route.to(proxy.address()).timeout(Clients.BRIEF).build());
        proxy.heal();
        proxy.goSilent();
        assertThatThrownBy(() -> redis.incr("count")).isInstanceOf(NotSentException.class);
        proxy.heal();
        await().ignoreExceptions().until(() -> redis.ping().equals("PONG"));
        assertThat(redis.get("count")).isNull();
    }

    @Test
    void writeAfterTheServerKilledEveryConnectionIsAppliedOnce() {
        redis = Redis.connect(route.to(server.address()).build());
        Race.run(3, i -> redis.blpop(0.05, "warm-up"));
        for (long round = 1; round <= 5; round++) {
            redis.ping();
            server.call(admin -> admin.clientKill(
                    ClientKillParams.clientKillParams().type(ClientType.NORMAL).skipMe(ClientKillParams.SkipMe.YES)));
            if (route == Route.SHARED) {
                assertThat(redis.exists("nothing")).isFalse();
            }
            assertThat(redis.incr("count")).isEqualTo(round);
        }
    }

    @Test
    void stoppedServerFailsCallsWithoutWaitingAndServesAgainAfterARestart() {
        try (RedisServer own = RedisServer.start()) {
            redis = Redis.connect(
                    route.to(own.address()).timeout(Duration.ofDays(1)).build());
            Script<Long> increment = Script.of("return redis.call('incr', KEYS[1])", Script.LONG);
            assertThat(redis.run(increment, List.of("count"), List.of())).isEqualTo(1);
            own.stop();

            assertThatThrownBy(() -> redis.get("a")).isInstanceOf(NotSentException.class);
            assertThatThrownBy(() -> redis.incr("count"))
                    .isInstanceOf(NotSentException.class)
                    .hasMessageContaining("cannot connect to " + own.address());
            assertThat(Clients.onlyNode(redis).active()).isZero();

            own.restart();
            assertThat(redis.run(increment, List.of("count"), List.of())).isEqualTo(1);
        }
    }

    @Test
    void everyCallerInACrowdGetsItsOwnReplyFromAColdStart() {
        redis = Redis.connect(
                route.to(server.address()).set("pool.max-wait", Clients.PATIENT).build());
        List<String> replies = Race.run(1000, Threads.virtualIfAvailable(), i -> redis.echo("caller " + i));
        assertThat(replies)
                .isEqualTo(IntStream.range(0, 1000).mapToObj(i -> "caller " + i).toList());
    }

    @Test
    void closeFailsEveryWaiterAndEndsEveryThread() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        connect(Duration.ofDays(1));
        FaultProxy.Watch blocked = proxy.watch("BLPOP");
        List<Future<Throwable>> waiters = new ArrayList<>();
        waiters.add(Clients.inBackground(() -> catchThrowable(() -> redis.blpop(0, "never"))));
        blocked.awaitForwarded();
        proxy.goSilent();
        for (int i = 0; i < 8; i++) {
            waiters.add(Clients.inBackground(() -> catchThrowable(() -> redis.incr("count"))));
        }
        await().until(() ->
                Clients.onlyNode(redis).active() + Clients.onlyNode(redis).queued() == 9);

        redis.close();

        for (Future<Throwable> waiter : waiters) {
            assertThat(waiter.get()).isInstanceOf(JedisConnectionException.class);
        }
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread))
                .noneMatch(thread -> thread.getName().matches("larder-\\d.*"));
        assertThatThrownBy(() -> redis.get("a")).isInstanceOf(IllegalStateException.class);
    }
}
