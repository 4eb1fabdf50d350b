package dev.larder.core;

import dev.larder.core.internal.node.Counters;
import dev.larder.core.internal.routing.Client;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToIntFunction;

/**
 * Publishes {@link Redis#stats} to Micrometer, which the application must then have on its class path. Meters are named
 * {@code larder.redis.*} and tagged with {@code client} and {@code node}; nodes that join later get theirs then.
 */
public final class RedisMetrics implements MeterBinder {

    private final Redis redis;

    /** Makes a binder for one client. Give clients that share a registry different {@code client-name}s. */
    public RedisMetrics(Redis redis) {
        this.redis = redis;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Client client = redis.client();
        client.registry().observe((node, counters) -> bind(registry, node, counters));
    }

    private void bind(MeterRegistry registry, String node, Counters counters) {
        Tags tags = Tags.of("client", redis.settings().clientName(), "node", node);
        count(registry, "commands", tags.and("connection", "pooled"), counters.pooled());
        count(registry, "commands", tags.and("connection", "shared"), counters.shared());
        count(registry, "retries", tags, counters.retries());
        count(registry, "failures", tags.and("kind", "not-sent"), counters.notSent());
        count(registry, "failures", tags.and("kind", "outcome-unknown"), counters.outcomeUnknown());
        gauge(registry, "pool.active", tags, node, NodeStats::active);
        gauge(registry, "pool.idle", tags, node, NodeStats::idle);
        gauge(registry, "pool.waiting", tags, node, NodeStats::waiting);
        gauge(registry, "queued", tags, node, NodeStats::queued);
    }

    private static void count(MeterRegistry registry, String name, Tags tags, LongAdder total) {
        FunctionCounter.builder("larder.redis." + name, total, LongAdder::doubleValue)
                .tags(tags)
                .register(registry);
    }

    private void gauge(MeterRegistry registry, String name, Tags tags, String node, ToIntFunction<NodeStats> reading) {
        Gauge.builder(
                        "larder.redis." + name,
                        redis,
                        client -> client.stats().stream()
                                .filter(stats -> stats.name().equals(node))
                                .mapToInt(reading)
                                .sum())
                .tags(tags)
                .register(registry);
    }
}
