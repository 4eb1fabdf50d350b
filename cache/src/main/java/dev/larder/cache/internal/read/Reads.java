package dev.larder.cache.internal.read;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.KeyFormat;
import dev.larder.cache.internal.near.NearCache;
import dev.larder.cache.internal.support.Counters;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One cache object's reads: the near cache, then Redis, then the loader. */
@SuppressWarnings("NullableOptional") // Empty is "there is no such key"; null is "no answer".
public final class Reads<K, V> {

    private final KeyFormat<K> keys;
    private final @Nullable NearCache<K, V> near;
    private final Counters counters;
    private final Reader<K, V> reader;
    private final Misses<K, V> misses;
    private final Refresher<K, V> refresher;

    public Reads(Parts<K, V> parts, Origin<K, V> origin) {
        this.keys = parts.keys();
        this.near = parts.near();
        this.counters = parts.counters();
        this.reader = new Reader<>(parts);
        this.misses = new Misses<>(parts, origin, reader);
        this.refresher = new Refresher<>(parts, misses);
    }

    /** Returns the key's value. Unless {@code load} is set, a miss is empty. */
    public Optional<V> get(K key, boolean load) {
        long now = System.nanoTime();
        Optional<V> hit = nearHit(key, now);
        return hit != null ? hit : getRemote(key, now, load);
    }

    public Map<K, V> getAll(Collection<? extends K> asked) {
        long now = System.nanoTime();
        List<Lookup<K, V>> all = new ArrayList<>(asked.size());
        List<Lookup<K, V>> remote = new ArrayList<>(asked.size());
        for (K key : asked) {
            Lookup<K, V> lookup = new Lookup<>(key, keys.redisKey(key), now);
            lookup.answer = nearHit(key, now);
            all.add(lookup);
            if (lookup.isOpen()) {
                remote.add(lookup);
            }
        }
        reader.read(remote);
        Map<Key, Lookup<K, V>> missed = new LinkedHashMap<>();
        List<Lookup<K, V>> due = new ArrayList<>();
        for (Lookup<K, V> lookup : remote) {
            if (!count(lookup)) {
                missed.putIfAbsent(lookup.key(), lookup);
            } else if (lookup.dueAt != null) {
                due.add(lookup);
            }
        }
        if (!due.isEmpty()) {
            refresher.refresh(due);
        }
        if (!missed.isEmpty()) {
            misses.resolve(List.copyOf(missed.values()));
        }
        Map<K, V> found = new LinkedHashMap<>(all.size() * 4 / 3 + 1);
        for (Lookup<K, V> lookup : all) {
            Optional<V> answer = answerOf(lookup.isOpen() ? missed.getOrDefault(lookup.key(), lookup) : lookup);
            if (answer.isPresent()) {
                found.put(lookup.asked, answer.get());
            }
        }
        return found;
    }

    private @Nullable Optional<V> nearHit(K key, long now) {
        Optional<V> hit = near == null ? null : near.get(key, now);
        if (hit != null) {
            counters.nearHits.increment();
        }
        return hit;
    }

    private Optional<V> getRemote(K key, long now, boolean load) {
        Lookup<K, V> lookup = new Lookup<>(key, keys.redisKey(key), now);
        List<Lookup<K, V>> one = List.of(lookup);
        reader.read(one);
        if (!count(lookup)) {
            if (!load) {
                return Optional.empty();
            }
            misses.resolve(one);
        } else if (load && lookup.dueAt != null) {
            refresher.refresh(one);
        }
        return answerOf(lookup);
    }

    /** Counts a lookup that has been read, and returns whether it hit. */
    private boolean count(Lookup<K, V> lookup) {
        (lookup.isOpen() ? counters.misses : counters.redisHits).increment();
        if (!lookup.reached) {
            counters.bypasses.increment();
        }
        return !lookup.isOpen();
    }

    private Optional<V> answerOf(Lookup<K, V> lookup) {
        return Objects.requireNonNull(lookup.answer);
    }
}
