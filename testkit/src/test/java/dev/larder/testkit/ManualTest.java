package dev.larder.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.RedisExtension.Shared;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Runs the examples of docs/testkit.md. */
@ExtendWith(RedisExtension.class)
class ManualTest {
    @Test
    void lostReply() {
        try (RedisServer server = RedisServer.start();
                FaultProxy proxy = FaultProxy.to(server.address());
                Jedis client = new Jedis(proxy.address());
                Jedis direct = server.client()) {
            proxy.cutReplyTo("INCR");
            assertThatThrownBy(() -> client.incr("sold")).isInstanceOf(JedisConnectionException.class);
            assertThat(direct.get("sold")).isEqualTo("1"); // it ran all the same
        }
    }

    @Test
    void failover() {
        try (Deployment shards =
                Deployment.builder(Kind.SHARDED).replicas(1).proxied().start()) {
            RedisServer primary = shards.primaries().get(0);
            primary.kill();
            RedisServer successor = shards.awaitFailover(primary);
            shards.heal();
            assertThat(shards.replicaOf(successor)).isSameAs(primary);
        }
    }

    @Test
    void noTwoBuyersShareAPlace(RedisServer server, @Shared(Kind.SHARDED) Deployment shards) {
        List<Long> places = Race.run(20, buyer -> server.call(jedis -> jedis.incr("queue")));
        assertThat(places).doesNotHaveDuplicates();
        assertThat(shards.primaries()).hasSize(3);
    }
}
