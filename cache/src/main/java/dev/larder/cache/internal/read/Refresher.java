package dev.larder.cache.internal.read;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.support.Chore;
import dev.larder.cache.internal.support.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** Reloads values that are about to expire, on the client's threads. When it is busy, a later hit asks again. */
final class Refresher<K, V> {

    private final Misses<K, V> misses;
    private final Executor executor;
    private final Semaphore threads;
    private final Set<Key> refreshing = ConcurrentHashMap.newKeySet();
    private final Warning failed = new Warning("A refresh failed, and the old value stays until it expires: {}");

    Refresher(Parts<K, V> parts, Misses<K, V> misses) {
        this.misses = misses;
        this.executor = parts.link().gateway().executor();
        // Most turns are left to readers that have no value.
        this.threads = new Semaphore(Math.max(1, parts.settings().maxConcurrentLoads() / 4));
    }

    void refresh(List<Lookup<K, V>> hits) {
        if (!threads.tryAcquire()) {
            return;
        }
        List<Lookup<K, V>> due = new ArrayList<>();
        for (Lookup<K, V> hit : hits) {
            if (refreshing.add(hit.key())) {
                due.add(hit.reopened());
            }
        }
        if (due.isEmpty() || !Chore.start(executor, () -> run(due))) {
            end(due);
        }
    }

    private void run(List<Lookup<K, V>> due) {
        try {
            misses.refresh(due);
        } catch (RuntimeException e) {
            failed.log(e.getMessage());
        } finally {
            end(due);
        }
    }

    private void end(List<Lookup<K, V>> due) {
        due.forEach(lookup -> refreshing.remove(lookup.key()));
        threads.release();
    }
}
