package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol.Command;

class BorrowedConnectionTest {

    private final RedisServer server = RedisExtension.server();

    private Redis connect(int poolSize, Duration maxWait) {
        return Redis.connect(Clients.to(server.address())
                .database(2)
                .set("pool.max-total", poolSize)
                .set("pool.max-wait", maxWait)
                .build());
    }

    @Test
    void callbacksThatThrowLeaveNothingBorrowedAndNoReplyBehind() {
        try (Redis redis = connect(2, Clients.PATIENT)) {
            List<Integer> thrown = Race.run(16, caller -> {
                int failures = 0;
                for (int i = 1; i <= 40; i++) {
                    String mine = caller + ":" + i;
                    int turn = i;
                    try {
                        assertThat(redis.<String>withConnection("k", jedis -> echoOrThrow(jedis, mine, turn)))
                                .isEqualTo(mine);
                    } catch (UnsupportedOperationException | StackOverflowError expected) {
                        failures++;
                    }
                }
                return failures;
            });
            assertThat(thrown).containsOnly(4);
            assertThat(Clients.onlyNode(redis).active()).isZero();
        }
    }

    private static String echoOrThrow(Jedis jedis, String text, int turn) {
        if (turn % 10 != 0) {
            return jedis.echo(text);
        }
        jedis.getConnection().sendCommand(Command.ECHO, "read");
        jedis.getConnection().sendCommand(Command.ECHO, "left unread");
        jedis.getConnection().getOne();
        if (turn % 20 == 0) {
            throw new StackOverflowError();
        }
        throw new UnsupportedOperationException();
    }

    @Test
    void exhaustedPoolSaysSoWithItsCounts() {
        try (Redis redis = connect(1, Duration.ofMillis(20))) {
            assertThatThrownBy(() -> redis.withConnection("k", outer -> redis.withConnection("k", Jedis::ping)))
                    .isInstanceOf(NotSentException.class)
                    .hasMessageContaining("exhausted")
                    .hasMessageContaining("1 of 1 in use")
                    .hasMessageNotContaining("cannot connect");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"multi", "watch", "select", "pipeline", "reply off"})
    void stateLeftOnAConnectionIsNotSeenByItsNextUser(String state) {
        try (Redis redis = connect(1, Clients.PATIENT)) {
            redis.set("k", "database 2");
            redis.withConnection("k", jedis -> switch (state) {
                case "multi" -> jedis.sendCommand(Command.MULTI);
                case "watch" -> jedis.watch("k");
                case "select" -> jedis.select(5);
                case "pipeline" -> jedis.pipelined().get("unsynced");
                default -> {
                    jedis.getConnection().sendCommand(Command.CLIENT, "REPLY", "OFF");
                    yield "";
                }
            });
            assertThat(redis.get("k")).isEqualTo("database 2");
            redis.set("k", "changed");
            assertThat(redis.transaction("k", tx -> tx.get("k"))).containsExactly("changed");
        }
    }

    @Test
    void cleanConnectionIsReused() {
        try (Redis redis = connect(1, Clients.PATIENT)) {
            long first = redis.withConnection("k", jedis -> {
                jedis.watch("k");
                jedis.multi().exec();
                return jedis.clientId();
            });
            assertThat(redis.<Long>withConnection("k", Jedis::clientId)).isEqualTo(first);
        }
    }

    @Test
    void keptHandleRefuses() {
        try (Redis redis = connect(1, Clients.PATIENT)) {
            Jedis kept = redis.withConnection("k", jedis -> jedis);
            assertThatThrownBy(() -> kept.set("k", "v")).isInstanceOf(IllegalStateException.class);
            kept.disconnect();
            assertThat(redis.get("k")).isNull();
            assertThat(Clients.onlyNode(redis).retries()).isZero();
        }
    }

    @Test
    void commandThatChangesAConnectionIsRefusedOnTheClient() {
        try (Redis redis = connect(1, Clients.PATIENT)) {
            assertThatThrownBy(() -> redis.executeCommand(new CommandArguments(Command.SELECT).add(3)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("withConnection");
        }
    }

    @Test
    void poolFactoryServesPlainJedisAndNeverReconnectsSilently() {
        RedisSettings settings = Clients.to(server.address()).database(3).build();
        try (ConnectionPool pool = PoolFactory.create(settings, server.address())) {
            try (Jedis jedis = new Jedis(pool.getResource())) {
                jedis.set("k", "database 3");
                jedis.disconnect();
                assertThatThrownBy(() -> jedis.get("k")).isInstanceOf(NotSentException.class);
            }
            Connection second = pool.getResource();
            assertThat(new Jedis(second).get("k")).isEqualTo("database 3");
            pool.returnResource(second);
            assertThat(pool.getNumActive()).isZero();
            assertThat(pool.getNumIdle()).isEqualTo(1);
        }
    }

    @Test
    void idleCheckOpensConnectionsAheadOfNeedAndReplacesDeadOnes() {
        try (FaultProxy proxy = FaultProxy.to(server.address());
                Redis redis = Redis.connect(Clients.to(proxy.address())
                        .set("pool.min-idle", 3)
                        .set("pool.idle-check-interval", "20ms")
                        .build())) {
            await().until(() -> proxy.openConnections() == 3);
            proxy.cutConnections();
            await().until(() -> proxy.openConnections() == 3 && proxy.acceptedConnections() >= 6);
            assertThat(redis.incr("count")).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pool.test-on-borrow", "pool.test-on-return"})
    void optionalTestsMakeARoundTripForEachUse(String test) {
        try (FaultProxy proxy = FaultProxy.to(server.address());
                Redis redis = Redis.connect(
                        Clients.to(proxy.address()).set(test, true).build())) {
            FaultProxy.Watch tests = proxy.watch("INFO");
            redis.incr("count");
            redis.incr("count");
            assertThat(tests.forwarded()).isEqualTo(2);
        }
    }
}
