package dev.larder.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(RedisExtension.class)
class RedisExtensionTest {
    @BeforeEach
    void seed(RedisServer server) {
        server.call(jedis -> jedis.incr("seeded"));
    }

    @RepeatedTest(2)
    void eachTestSeesOnlyItsOwnDataOnARunningServer(RedisServer server) {
        assertThat(server.<String>call(jedis -> jedis.get("seeded"))).isEqualTo("1");
        server.freeze();
    }
}
