package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.exceptions.JedisDataException;

class ScriptTest {

    private static final Script<Long> TAKE = Script.fromResource(ScriptTest.class, "take.lua", Script.LONG);

    private final RedisServer server = RedisExtension.server();
    private final Redis redis = Redis.connect(Clients.to(server.address()).build());

    @AfterEach
    void close() {
        redis.close();
    }

    @Test
    void flushedScriptIsSentAgainAndAppliesOnce() {
        redis.set("stock", "10");
        assertThat(redis.run(TAKE, List.of("stock"), List.of("1"))).isEqualTo(9);
        redis.scriptFlush();
        assertThat(redis.run(TAKE, List.of("stock"), List.of("1"))).isEqualTo(8);
        assertThat(redis.scriptExists(List.of(TAKE.sha1()))).containsExactly(true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"TRYAGAIN later", "NOSCRIPT of my own", "MOVED 1 127.0.0.1:1", "MOVED on", "READONLY", "BUSY now"
            })
    void errorFromAScriptThatHasWrittenIsNotRetried(String error) {
        Script<Object> writeThenFail =
                Script.of("redis.call('incr', KEYS[1]) return redis.error_reply(ARGV[1])", Script.RAW);
        assertThatThrownBy(() -> redis.run(writeThenFail, List.of("count"), List.of(error)))
                .isInstanceOf(JedisDataException.class);
        assertThat(redis.get("count")).isEqualTo("1");
    }

    @Test
    void repliesAreDecodedAndArgumentsStayText() {
        String hostile = "'); redis.call('flushall') --\r\n商品";
        assertThat(redis.run(Script.of("return ARGV[1]", Script.STRING), List.of(), List.of(hostile)))
                .isEqualTo(hostile);
        assertThat(redis.run(Script.of("return {'a', 7, false}", Script.STRINGS), List.of(), List.of()))
                .containsExactly("a", "7", null);
        assertThat(redis.run(Script.of("return {'a', {7}}", Script.OBJECT), List.of(), List.of()))
                .isEqualTo(List.of("a", List.of(7L)));
        assertThatThrownBy(() -> redis.run(Script.of("return nil", Script.LONG), List.of(), List.of()))
                .hasMessageContaining("returned nil and not an integer");
    }

    @Test
    void missingResourceIsNamed() {
        assertThatThrownBy(() -> Script.fromResource(ScriptTest.class, "gone.lua", Script.LONG))
                .hasMessageContaining("gone.lua");
    }

    @Test
    void runawayScriptCanBeKilled() {
        try (RedisServer own = RedisServer.start("--lua-time-limit", "10");
                Redis stuck =
                        Redis.connect(Clients.to(own.address()).database(1).build())) {
            Future<Throwable> runaway =
                    Clients.inBackground(() -> catchThrowable(() -> stuck.eval("while true do end")));
            await().until(() -> own.log().contains("SCRIPT KILL"));
            assertThat(stuck.scriptKill()).isEqualTo("OK");
            assertThat(runaway).succeedsWithin(Clients.PATIENT).asString().contains("killed");
        }
    }
}
