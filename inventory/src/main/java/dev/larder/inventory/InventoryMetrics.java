package dev.larder.inventory;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.ToLongFunction;

/**
 * Publishes {@link Inventory#stats} as {@code larder.inventory.*}, tagged with the inventory's name. Reading the meters
 * never calls Redis. Needs micrometer-core, which is an optional dependency.
 */
public final class InventoryMetrics implements MeterBinder {

    private final Inventory inventory;

    /** Makes a binder for {@code inventory}. */
    public InventoryMetrics(Inventory inventory) {
        this.inventory = inventory;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Tags tags = Tags.of("inventory", inventory.name());
        count(registry, "orders", tags.and("outcome", "sold"), InventoryStats::sold);
        count(registry, "orders", tags.and("outcome", "held"), InventoryStats::held);
        count(registry, "orders", tags.and("outcome", "refused"), InventoryStats::refused);
        count(registry, "batches", tags, InventoryStats::batches);
        count(registry, "batched.requests", tags, InventoryStats::batchedRequests);
        count(registry, "lost.replies", tags, InventoryStats::lostReplies);
        count(registry, "unknown.outcomes", tags, InventoryStats::unknownOutcomes);
        Gauge.builder("larder.inventory.queued", inventory, it -> it.stats().queued())
                .tags(tags)
                .register(registry);
    }

    private void count(MeterRegistry registry, String name, Tags tags, ToLongFunction<InventoryStats> figure) {
        FunctionCounter.builder("larder.inventory." + name, inventory, it -> (double) figure.applyAsLong(it.stats()))
                .tags(tags)
                .register(registry);
    }
}
