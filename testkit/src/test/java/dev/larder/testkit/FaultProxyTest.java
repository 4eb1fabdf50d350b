package dev.larder.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

@ExtendWith(RedisExtension.class)
class FaultProxyTest {
    private Jedis direct;
    private FaultProxy proxy;
    private Wire wire;

    @BeforeEach
    void connect(RedisServer server) throws IOException {
        direct = server.client();
        proxy = FaultProxy.to(server.address());
        wire = new Wire(proxy.address());
        assertThat(wire.ask("PING")).isEqualTo("+PONG");
    }

    @AfterEach
    void disconnect() throws IOException {
        wire.close();
        proxy.close();
        direct.close();
    }

    @Test
    void cutFallsOnTheMatchingRequestOfAPipelineAfterItRan() throws IOException {
        proxy.cutReplyTo("käse");
        wire.write(Wire.request("BLPOP", "empty", "0.05") + Wire.request("INCR", "a") + Wire.request("INCR", "käse"));

        assertThat(wire.line()).isEqualTo("*-1");
        assertThat(wire.line()).isEqualTo(":1");
        assertThat(wire.line()).isNull();
        assertThat(direct.get("käse")).isEqualTo("1");
        assertThat(askAnew("INCR", "käse")).isEqualTo(":2");
    }

    @Test
    void eachCutIsSpentOnOneRequest() throws IOException {
        proxy.cutNextReply();
        proxy.cutNextReply();
        assertThat(askAnew("INCR", "n")).isNull();
        assertThat(askAnew("INCR", "n")).isNull();
        assertThat(askAnew("INCR", "n")).isEqualTo(":3");
    }

    @Test
    void textIsFoundAtTheEndOfALargeRequest() throws IOException {
        proxy.cutReplyTo("needle");
        assertThat(wire.ask("SET", "key", "x".repeat(3_000_000) + "needle")).isNull();
        assertThat(direct.strlen("key")).isEqualTo(3_000_006);
    }

    @Test
    void delayIsPaidOnceByAPipeline() throws IOException {
        proxy.delay(Duration.ofMillis(200));
        long start = System.nanoTime();
        for (int i = 0; i < 5_000; i++) {
            wire.send("INCR", "n");
        }
        for (int i = 1; i <= 5_000; i++) {
            assertThat(wire.line()).isEqualTo(":" + i);
        }
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(200));
    }

    @Test
    void delayedReplyHoldsUpNoRequestAndComesWithHealing() throws IOException {
        proxy.delay(Duration.ofHours(1));
        for (String key : new String[] {"first", "second"}) {
            FaultProxy.Watch watch = proxy.watch(key);
            wire.send("INCR", key);
            watch.awaitAnswered();
        }
        assertThatThrownBy(wire::lineSoon).isInstanceOf(SocketTimeoutException.class);
        proxy.heal();
        assertThat(wire.line()).isEqualTo(":1");
    }

    @Test
    void heldReplyComesAfterHealing() throws IOException {
        proxy.holdReplies();
        FaultProxy.Watch watch = proxy.watch("INCR");
        wire.send("INCR", "n");
        watch.awaitAnswered();

        assertThat(direct.get("n")).isEqualTo("1");
        assertThatThrownBy(wire::lineSoon).isInstanceOf(SocketTimeoutException.class);
        proxy.heal();
        assertThat(wire.line()).isEqualTo(":1");
        assertThat(watch.forwarded()).isEqualTo(1);
    }

    @Test
    void heldRequestRunsAfterHealingThoughItsClientLeft() throws IOException {
        proxy.holdRequests();
        FaultProxy.Watch watch = proxy.watch("INCR");
        wire.send("INCR", "n");
        wire.close();
        proxy.awaitHeld("INCR");

        assertThat(watch.forwarded()).isZero();
        proxy.heal();
        watch.awaitAnswered();
        assertThat(direct.get("n")).isEqualTo("1");
    }

    @Test
    void holdingRequestsFillsTheClientsSocket() throws Exception {
        proxy.holdRequests();
        String value = "x".repeat(24_000_000);
        FutureTask<String> writer = new FutureTask<>(() -> {
            wire.send("SET", "key", value);
            return "sent";
        });
        Threads.platform().newThread(writer).start();
        proxy.awaitHeld("SET");

        await().during(Duration.ofMillis(300)).until(() -> !writer.isDone());
        proxy.heal();
        assertThat(writer.get()).isEqualTo("sent");
        assertThat(wire.line()).isEqualTo("+OK");
        assertThat(wire.ask("GET", "key")).isEqualTo("$" + value.length());
        assertThat(wire.line().equals(value)).isTrue();
    }

    @Test
    void stalledRequestLandsLateWhateverBecameOfItsClient() throws IOException {
        FaultProxy.Stall stall = proxy.stallNextRequest("late");
        wire.write(Wire.request("SET", "key", "early") + Wire.request("SET", "key", "late"));
        stall.awaitHeld();
        assertThat(wire.line()).isEqualTo("+OK");
        wire.close();
        proxy.cutConnections();
        proxy.heal();

        assertThat(askAnew("SET", "key", "later")).isEqualTo("+OK");
        assertThat(direct.get("key")).isEqualTo("later");
        stall.release();
        assertThat(direct.get("key")).isEqualTo("late");
    }

    @Test
    void silenceHidesEvenAHangUp() throws IOException {
        proxy.goSilent();
        direct.clientKill(new ClientKillParams().type(ClientType.NORMAL));
        assertThatThrownBy(wire::lineSoon).isInstanceOf(SocketTimeoutException.class);
        proxy.heal();
        assertThat(wire.line()).isNull();
    }

    @Test
    void refusesUntilHealed() throws IOException {
        proxy.refuse();
        assertThatThrownBy(() -> askAnew("PING")).isInstanceOf(ConnectException.class);
        assertThat(wire.line()).isNull();
        proxy.heal();
        assertThat(askAnew("PING")).isEqualTo("+PONG");
    }

    @Test
    void redirectLeadsToTheOtherServerAndSurvivesItsDeath() throws IOException {
        try (RedisServer other = RedisServer.start()) {
            proxy.redirect(other.address());
            assertThat(wire.line()).isNull();
            assertThat(askAnew("INCR", "n")).isEqualTo(":1");
            assertThat(direct.get("n")).isNull();

            other.kill();
            try (Wire orphan = new Wire(proxy.address())) {
                assertThat(orphan.line()).isNull();
            }
            other.restart();
            assertThat(askAnew("PING")).isEqualTo("+PONG");
        }
    }

    @Test
    void countsConnections() throws IOException {
        askAnew("PING");
        assertThat(proxy.acceptedConnections()).isEqualTo(2);
        await().until(() -> proxy.openConnections() == 1);
    }

    @Test
    void closeEndsItsThread() {
        proxy.close();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread ->
                        thread.getName().endsWith("proxy-" + proxy.address().getPort()));
        assertThatThrownBy(proxy::heal).hasMessageContaining("closed");
    }

    private String askAnew(String... words) throws IOException {
        try (Wire fresh = new Wire(proxy.address())) {
            return fresh.ask(words);
        }
    }
}
