package dev.larder.sharding.internal.rebalance;

import dev.larder.core.RedisSettings;
import dev.larder.sharding.internal.topology.ShardingSettings;
import java.time.Duration;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a rebalance is asked to do.
 *
 * @param bystanders clients that may stay connected
 * @param byteKeys which keys the application passes as bytes, or null if nobody said
 */
public record Job(
        Side from,
        Side to,
        Duration timeout,
        Set<String> bystanders,
        @Nullable Predicate<String> byteKeys) {

    /** One of the two layouts. */
    public record Side(RedisSettings client, ShardingSettings sharding) {}
}
