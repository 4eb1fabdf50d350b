package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Response;

/** The code in docs/core.md. */
class ManualTest {

    private final RedisServer server = RedisExtension.server();
    private final Redis redis = Redis.connect(Clients.to(server.address()).build());

    @AfterEach
    void close() {
        redis.close();
    }

    @Test
    void connecting() {
        String address = server.address().toString();
        Config config = ConfigFactory.parseMap(Map.of("larder.redis.nodes", address));
        URI uri = server.uri();

        Redis fromConfig = Redis.connect(config.getConfig("larder.redis"));
        Redis fromUri = Redis.connect(uri); // redis://user:password@host:6379/0, or rediss:// for TLS
        Redis fromCode = Redis.connect(RedisSettings.builder()
                .nodes(address)
                .timeout(Duration.ofSeconds(5))
                .set("pool.max-total", 16)
                .build());

        try (fromConfig;
                fromUri;
                fromCode) {
            assertThat(List.of(fromConfig.incr("n"), fromUri.incr("n"), fromCode.incr("n")))
                    .containsExactly(1L, 2L, 3L);
        }
    }

    @Test
    void pipelining() {
        Response<Long> views;
        try (RedisPipeline pipeline = redis.pipelined()) {
            views = pipeline.incr("views:42");
            pipeline.transaction("{cart:7}", tx -> {
                tx.sadd("{cart:7}:items", "phone");
                tx.expire("{cart:7}:items", 3600);
            });
        }
        long count = views.get();

        assertThat(count).isEqualTo(1);
        assertThat(redis.ttl("{cart:7}:items")).isPositive();
    }

    @Test
    void watchingAndScripting() {
        redis.mset("balance", "21", "stock", "10");

        redis.watch(List.of("balance"), tx -> {
            long balance = Long.parseLong(redis.get("balance"));
            tx.set("balance", String.valueOf(balance * 2));
        });
        Script<Long> take = Script.fromResource(ManualTest.class, "take.lua", Script.LONG);
        long left = redis.run(take, List.of("stock"), List.of("1"));

        assertThat(redis.get("balance")).isEqualTo("42");
        assertThat(left).isEqualTo(9);
    }

    @Test
    void scanningAndBorrowing() {
        redis.mset("student:1", "", "student:2", "", "teacher:1", "");

        long students = redis.scanKeys("student:*").distinct().count();
        long gone = redis.deleteByPrefix("student:");
        String memory = redis.withConnection("any key of the node", jedis -> jedis.info("memory"));

        assertThat(List.of(students, gone)).containsOnly(2L);
        assertThat(memory).contains("used_memory");
    }
}
