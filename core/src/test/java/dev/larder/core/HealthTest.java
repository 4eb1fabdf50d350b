package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class HealthTest {

    @Test
    void healthShowsRoleAndPersistenceAndThenTheOutage() {
        try (RedisServer server = RedisServer.start(
                        "--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "volatile-lru");
                Redis redis = Redis.connect(Clients.to(server.address()).build())) {
            redis.configSet("save", "900 1");
            NodeHealth up = redis.health().get(0);
            NodeHealth.Persistence persistence = up.server().orElseThrow().persistence();

            assertThat(up.name()).isEqualTo(server.address().toString());
            assertThat(up.latency().orElseThrow()).isPositive();
            assertThat(up.stats().idle()).isEqualTo(1);
            assertThat(up.server().orElseThrow().role()).isEqualTo(NodeHealth.Role.PRIMARY);
            assertThat(persistence.aofEnabled()).isTrue();
            assertThat(persistence.aofFsync()).contains("always");
            assertThat(persistence.rdbSchedule()).contains("900 1");
            assertThat(persistence.evictionPolicy()).isEqualTo("volatile-lru");
            assertThat(persistence.lastSave()).isAfter(Instant.now().minusSeconds(600));

            server.kill();
            NodeHealth down = redis.health().get(0);
            assertThat(down.isUp()).isFalse();
            assertThat(down.problem().orElseThrow()).contains("cannot connect");
        }
    }

    @Test
    void metersFollowTheStats() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        RedisServer server = RedisExtension.server();
        try (Redis redis = Redis.connect(Clients.to(server.address()).build())) {
            new RedisMetrics(redis).bindTo(registry);
            redis.set("k", "v");
            redis.get("k");
            assertThat(registry.get("larder.redis.commands")
                            .tags("node", server.address().toString(), "connection", "pooled")
                            .functionCounter()
                            .count())
                    .isEqualTo(2);
            assertThat(registry.get("larder.redis.pool.idle").gauge().value()).isEqualTo(1);
        }
    }
}
