package dev.larder.cache;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.cache.CacheMeterBinder;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/**
 * Publishes a cache's {@link CacheStats} to Micrometer, which must be on the class path: {@code new
 * CacheMetrics(products).bindTo(registry)}.
 *
 * <p>The standard meters are {@code cache.gets}, {@code cache.puts}, {@code cache.load} and {@code
 * cache.load.duration}, with {@code cache.size} and {@code cache.evictions} for the near cache. The other counts are
 * under {@code larder.cache}. All carry the tag {@code cache}.
 */
public final class CacheMetrics extends CacheMeterBinder<CacheAside<?, ?>> {

    /** Makes a binder that adds no tags of the caller's. */
    public CacheMetrics(CacheAside<?, ?> cache) {
        this(cache, Tags.empty());
    }

    /** Makes a binder that adds {@code tags} to every meter. */
    public CacheMetrics(CacheAside<?, ?> cache, Iterable<Tag> tags) {
        super(cache, cache.name(), tags);
    }

    @Override
    protected Long size() {
        return read(CacheStats::nearSize);
    }

    @Override
    protected long hitCount() {
        return read(CacheStats::hits);
    }

    @Override
    protected Long missCount() {
        return read(CacheStats::misses);
    }

    @Override
    protected Long evictionCount() {
        return read(CacheStats::nearEvictions);
    }

    @Override
    protected long putCount() {
        return read(CacheStats::fills);
    }

    @Override
    protected void bindImplementationSpecificMetrics(MeterRegistry registry) {
        count(registry, "cache.load", stats -> stats.loads() - stats.loadFailures(), "result", "success");
        count(registry, "cache.load", CacheStats::loadFailures, "result", "failure");
        count(registry, "larder.cache.near.hits", CacheStats::nearHits);
        count(registry, "larder.cache.bypasses", CacheStats::bypasses);
        count(registry, "larder.cache.loads.rejected", CacheStats::loadsRejected);
        count(registry, "larder.cache.refreshes", CacheStats::refreshes);
        count(registry, "larder.cache.stale.served", CacheStats::staleServed);
        count(registry, "larder.cache.corrupt", CacheStats::corrupt);
        count(registry, "larder.cache.oversized", CacheStats::oversized);
        count(registry, "larder.cache.unencodable", CacheStats::unencodable);
        count(registry, "larder.cache.invalidations", CacheStats::invalidations);
        count(registry, "larder.cache.invalidations.deferred", CacheStats::deferredInvalidations);
        Gauge.builder("larder.cache.invalidations.pending", this, any -> read(CacheStats::pendingInvalidations))
                .tags(getTagsWithCacheName())
                .register(registry);
        TimeGauge.builder("cache.load.duration", this, TimeUnit.NANOSECONDS, any -> read(CacheMetrics::loadNanos))
                .tags(getTagsWithCacheName())
                .register(registry);
    }

    private void count(MeterRegistry registry, String name, ToLongFunction<CacheStats> count, String... tags) {
        FunctionCounter.builder(name, this, any -> read(count))
                .tags(getTagsWithCacheName())
                .tags(tags)
                .register(registry);
    }

    /** The binder holds its cache weakly. Each meter keeps the binder, through its function. */
    private long read(ToLongFunction<CacheStats> count) {
        CacheAside<?, ?> cache = getCache();
        return cache == null ? 0 : count.applyAsLong(cache.stats());
    }

    private static long loadNanos(CacheStats stats) {
        return stats.loadTime().toNanos();
    }
}
