package dev.larder.sharding;

import static dev.larder.sharding.Shards.first;
import static dev.larder.sharding.Shards.keys;
import static dev.larder.sharding.Shards.read;
import static dev.larder.sharding.Shards.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.core.RedisSettings;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import redis.clients.jedis.Response;

/** Runs the code in docs/sharding.md and docs/migration.md. */
@ExtendWith(Shards.class)
class ManualTest {

    public record ByTenant(List<Shard> shards) implements ShardingStrategy {
        @Override
        public int shardOf(byte[] key) {
            String tenant = new String(key, UTF_8).split(":", 2)[0];
            return Math.floorMod(tenant.hashCode(), shards.size());
        }
    }

    @Test
    void aStrategyNeedsNoServer() {
        ShardingStrategy slots = ShardingStrategy.slots(List.of(Shard.named("a"), Shard.named("b")));
        int position = slots.shardOf("cart:{u7}:items");

        assertThat(position).isEqualTo(slots.shardOf("u7"));
    }

    @Test
    void aUsersStrategyKeepsATenantTogether() {
        write(first(3, "strategy = \"dev.larder.sharding.ManualTest$ByTenant\""), keys(20));

        assertThat(Shards.ALL).extracting(Shards::keysOn).containsOnly(0L, 20L);
    }

    @Test
    void planThenApply() {
        RedisSettings today = first(3);
        RedisSettings tomorrow = first(4);
        write(today, keys(100));

        Rebalancer rebalancer = Rebalancer.between(today, tomorrow);
        RebalancePlan plan = rebalancer.plan(System.out::println); // prints misplaced and conflicting keys
        // Stop the application, then:
        rebalancer.apply(progress -> System.out.println(progress.moved() + " of " + progress.total()));

        assertThat(plan.keysToMove()).isPositive().isEqualTo(Shards.keysOn(Shards.D));
        assertThat(read(tomorrow, keys(100))).isEqualTo(keys(100));
    }

    @Test
    void inPlaceOfShardedJedis() {
        RedisSettings settings = first(3, "strategy = jedis-2.9");
        Response<Long> visits;

        try (Redis redis = Redis.connect(settings)) { // once, for the whole application
            redis.set("country", "china");
            try (RedisPipeline pipeline = redis.pipelined()) {
                visits = pipeline.incr("visits");
            }
        }

        assertThat(visits.get()).isOne();
        assertThat(read(settings, List.of("country"))).containsExactly("china");
    }
}
