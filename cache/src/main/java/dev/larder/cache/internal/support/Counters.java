package dev.larder.cache.internal.support;

import dev.larder.cache.CacheStats;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** What one cache object has counted. {@link CacheStats} says what each count means. */
public final class Counters {

    public final LongAdder nearHits = new LongAdder();
    public final LongAdder redisHits = new LongAdder();
    public final LongAdder misses = new LongAdder();
    public final LongAdder bypasses = new LongAdder();
    public final LongAdder loads = new LongAdder();
    public final LongAdder loadFailures = new LongAdder();
    public final LongAdder loadsRejected = new LongAdder();
    public final LongAdder loadNanos = new LongAdder();
    public final LongAdder fills = new LongAdder();
    public final LongAdder refreshes = new LongAdder();
    public final LongAdder staleServed = new LongAdder();
    public final LongAdder corrupt = new LongAdder();
    public final LongAdder oversized = new LongAdder();
    public final LongAdder unencodable = new LongAdder();
    public final LongAdder invalidations = new LongAdder();
    public final LongAdder deferredInvalidations = new LongAdder();
    public final LongAdder nearEvictions = new LongAdder();

    /** Returns the counts, with two current sizes that are kept elsewhere. */
    public CacheStats snapshot(long pendingInvalidations, long nearSize) {
        long near = nearHits.sum();
        return new CacheStats(
                near + redisHits.sum(),
                near,
                misses.sum(),
                bypasses.sum(),
                loads.sum(),
                loadFailures.sum(),
                loadsRejected.sum(),
                Duration.ofNanos(loadNanos.sum()),
                fills.sum(),
                refreshes.sum(),
                staleServed.sum(),
                corrupt.sum(),
                oversized.sum(),
                unencodable.sum(),
                invalidations.sum(),
                deferredInvalidations.sum(),
                pendingInvalidations,
                nearSize,
                nearEvictions.sum());
    }
}
