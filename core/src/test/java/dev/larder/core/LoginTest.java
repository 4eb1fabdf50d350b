package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testkit.RedisServer;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisAccessControlException;

class LoginTest {

    private static final String PASSWORD = "s3cret p@ss+/word";
    private static RedisServer server;

    @BeforeAll
    static void start() {
        server = RedisServer.startWithPassword(PASSWORD);
        server.call(admin -> admin.aclSetUser("clerk", "on", ">tills", "~*", "+@all", "-@dangerous"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void uriCarriesPasswordAndDatabase() {
        try (Redis redis = Redis.connect(URI.create("redis://:s3cret%20p%40ss+%2Fword@" + server.address() + "/4"))) {
            assertThat(redis.<String>withConnection("k", Jedis::clientInfo)).contains("db=4", "name=larder");
            assertThat(redis.settings().toString()).doesNotContain("s3cret");
        }
    }

    @Test
    void wrongPasswordFailsTheConnectAndIsNotShown() {
        assertThatThrownBy(() -> Redis.connect(
                        Clients.to(server.address()).password("guessed").build()))
                .isInstanceOf(JedisAccessControlException.class)
                .hasMessageContaining(server.address().toString())
                .hasMessageContaining("WRONGPASS")
                .hasMessageNotContaining("guessed");
    }

    @Test
    void missingPasswordFailsTheConnect() {
        assertThatThrownBy(() -> Redis.connect(Clients.to(server.address()).build()))
                .hasMessageContaining("NOAUTH");
    }

    @Test
    void userWhoMayNotRunInfoCanStillUseTheClient() {
        try (Redis redis = Redis.connect(
                Clients.to(server.address()).user("clerk").password("tills").build())) {
            assertThat(redis.run(Script.of("return 7", Script.LONG), List.of(), List.of()))
                    .isEqualTo(7);
            NodeHealth health = redis.health().get(0);
            assertThat(health.isUp()).isTrue();
            assertThat(health.problem())
                    .hasValueSatisfying(problem -> assertThat(problem).contains("NOPERM"));
        }
    }

    @Test
    void transactionWhoseMultiIsBarredIsNotReportedAsUndone() {
        server.call(admin -> admin.aclSetUser("simple", "on", ">plain", "~*", "+@all", "-@transaction"));
        try (Redis redis = Redis.connect(
                Clients.to(server.address()).user("simple").password("plain").build())) {
            assertThatThrownBy(() -> redis.transaction("n", tx -> tx.incr("n")))
                    .isInstanceOf(OutcomeUnknownException.class)
                    .hasMessageContaining("ran one by one");
        }
    }
}
