package dev.larder.cache.internal.read;

import dev.larder.cache.BulkLoader;
import dev.larder.cache.LoadFailedException;
import dev.larder.cache.LoadRejectedException;
import dev.larder.cache.Loader;
import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.KeyFormat;
import dev.larder.cache.internal.support.CacheSettings;
import dev.larder.cache.internal.support.Counters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Calls the user's loaders, a bounded number at a time. A loader that reads the same cache keeps the turn it has. */
final class Loads<K, V> {

    private final CacheSettings settings;
    private final KeyFormat<K> keys;
    private final Counters counters;
    private final @Nullable Loader<K, V> loader;
    private final @Nullable BulkLoader<K, V> bulkLoader;
    private final Semaphore turns;

    /** The keys that the thread's loaders are loading; null outside a loader. */
    @SuppressWarnings("ThreadLocalUsage") // Each cache has its own turns.
    private final ThreadLocal<@Nullable Set<Key>> loading = new ThreadLocal<>();

    Loads(Parts<K, V> parts, Origin<K, V> origin) {
        this.settings = parts.settings();
        this.keys = parts.keys();
        this.counters = parts.counters();
        this.loader = origin.loader();
        this.bulkLoader = origin.bulkLoader();
        this.turns = new Semaphore(settings.maxConcurrentLoads(), true);
    }

    /** Splits lookups into those that one loader call can serve. */
    List<List<Lookup<K, V>>> perCall(List<Lookup<K, V>> lookups) {
        return bulkLoader != null || lookups.size() == 1
                ? List.of(lookups)
                : lookups.stream().map(List::of).toList();
    }

    boolean isInsideLoader() {
        return loading.get() != null;
    }

    /** Throws if this thread would be waiting for itself. */
    void refuseRecursion(List<Lookup<K, V>> lookups) {
        Set<Key> outer = loading.get();
        for (int i = 0; outer != null && i < lookups.size(); i++) {
            if (outer.contains(lookups.get(i).key())) {
                throw new IllegalStateException("A loader of cache " + settings.name() + " asked the cache for "
                        + lookups.get(i).key() + ", which it is itself loading");
            }
        }
    }

    /** Waits for a turn, runs {@code onStart}, and returns an answer for each lookup. */
    List<Optional<V>> load(List<Lookup<K, V>> lookups, Runnable onStart) {
        Set<Key> outer = loading.get();
        Set<Key> inner = outer == null ? new HashSet<>() : new HashSet<>(outer);
        lookups.forEach(lookup -> inner.add(lookup.key()));
        if (outer == null) {
            takeTurn(lookups);
        }
        long start = System.nanoTime();
        try {
            loading.set(inner);
            onStart.run();
            return call(lookups);
        } catch (Exception e) {
            counters.loadFailures.increment();
            throw failure(lookups, e);
        } finally {
            loading.set(outer);
            if (outer == null) {
                turns.release();
            }
            counters.loads.increment();
            counters.loadNanos.add(System.nanoTime() - start);
        }
    }

    /** Returns the exception for a failed load, and restores the flag if the cause is an interrupt. */
    LoadFailedException failure(List<Lookup<K, V>> lookups, Exception cause) {
        if (cause instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        return new LoadFailedException(couldNotLoad(lookups) + cause, cause);
    }

    private void takeTurn(List<Lookup<K, V>> lookups) {
        try {
            if (!turns.tryAcquire(settings.maxLoadWait().toNanos(), TimeUnit.NANOSECONDS)) {
                counters.loadsRejected.increment();
                throw new LoadRejectedException(couldNotLoad(lookups) + "it got no turn within "
                        + settings.maxLoadWait().toMillis() + " ms (max-load-wait), with "
                        + settings.maxConcurrentLoads() + " loads running (max-concurrent-loads) and "
                        + turns.getQueueLength() + " waiting");
            }
        } catch (InterruptedException e) {
            throw failure(lookups, e);
        }
    }

    private List<Optional<V>> call(List<Lookup<K, V>> lookups) throws Exception {
        if (loader != null && lookups.size() == 1) {
            return List.of(Objects.requireNonNull(
                    loader.load(lookups.get(0).asked),
                    "The loader returned null; for a key that does not exist, return Optional.empty()"));
        }
        Set<K> asked = new LinkedHashSet<>();
        lookups.forEach(lookup -> asked.add(lookup.asked));
        Map<K, V> found = Objects.requireNonNull(
                Objects.requireNonNull(bulkLoader).load(Collections.unmodifiableSet(asked)),
                "The bulk loader returned null; leave keys that do not exist out of its map");
        // Matched by id, so that a key type without equals is not cached as absent.
        Map<Object, V> byId = new HashMap<>();
        found.forEach((key, value) -> byId.put(keys.id(key), value));
        List<Optional<V>> answers = new ArrayList<>(lookups.size());
        lookups.forEach(lookup -> answers.add(Optional.ofNullable(byId.get(keys.id(lookup.asked)))));
        return answers;
    }

    private String couldNotLoad(List<Lookup<K, V>> lookups) {
        String others = lookups.size() == 1 ? "" : " and " + (lookups.size() - 1) + " more";
        return "Cache " + settings.name() + " could not load " + lookups.get(0).key() + others + ": ";
    }
}
