package dev.larder.cache;

import java.time.Duration;

/**
 * What one cache object has counted since it was built. Each key of a bulk call counts as one.
 *
 * @param hits reads that Redis or the near cache answered, also with "there is no such key"
 * @param nearHits the hits that the near cache answered
 * @param misses all other reads, also those that waited for another's load
 * @param bypasses the misses that could not use Redis, because it was down or was owed an invalidation
 * @param loads calls of a loader or bulk loader
 * @param loadFailures the loads that threw an exception or returned null
 * @param loadsRejected loads that did not run, because they got no turn in time
 * @param loadTime the time spent in loaders
 * @param fills entries stored
 * @param refreshes keys loaded again ahead of their expiry
 * @param staleServed reads answered with an expired value, because the load failed
 * @param corrupt entries that were replaced because they were damaged, of the wrong type, or could not be decoded
 * @param oversized values not cached because they exceed {@code max-value-size}
 * @param unencodable values not cached because the codec or the TTL function failed
 * @param invalidations keys invalidated or updated
 * @param deferredInvalidations the invalidations that Redis did not acknowledge at once
 * @param pendingInvalidations how many of those the client still owes now; a clear that it owes counts as one
 * @param nearSize roughly how many entries the near cache has now
 * @param nearEvictions entries that the near cache dropped to stay within its bounds
 */
public record CacheStats(
        long hits,
        long nearHits,
        long misses,
        long bypasses,
        long loads,
        long loadFailures,
        long loadsRejected,
        Duration loadTime,
        long fills,
        long refreshes,
        long staleServed,
        long corrupt,
        long oversized,
        long unencodable,
        long invalidations,
        long deferredInvalidations,
        long pendingInvalidations,
        long nearSize,
        long nearEvictions) {

    /** Returns the share of reads that hit, or 1 if there were none. */
    public double hitRate() {
        return hits + misses == 0 ? 1 : (double) hits / (hits + misses);
    }
}
