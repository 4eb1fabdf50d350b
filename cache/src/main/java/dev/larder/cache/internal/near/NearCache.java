package dev.larder.cache.internal.near;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import dev.larder.cache.internal.codec.Values;
import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.KeyFormat;
import dev.larder.cache.internal.entry.Payload;
import dev.larder.cache.internal.support.CacheSettings;
import dev.larder.cache.internal.support.Counters;
import dev.larder.core.spi.Gateway;
import dev.larder.core.spi.ServerId;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Entries that were read from Redis, kept in this process for as long as a {@link Feed} vouches for them.
 *
 * <p>A report of a change comes on another connection than the read, and can overtake it. So a reader first {@link
 * #reserve}s the key with an empty slot, a report removes whatever slot it finds, and the value is installed only in
 * place of the very slot that was reserved.
 *
 * <p>A hit's time goes in following pointers, so slots that have been hit are also found through a flat array of
 * shortcuts. Nothing keeps that array right. Instead a slot is emptied, atomically, as it leaves the map.
 */
@SuppressWarnings("NullableOptional") // Empty is "there is no such key"; null is "no answer".
public final class NearCache<K, V> implements AutoCloseable {

    /** Telling the eviction policy of a hit costs more than the hit, and a sample ranks keys as well. */
    private static final int SAMPLE_ONE_IN = 8;
    /** Ranks hardly matter until something has to be evicted. */
    private static final int SAMPLE_ONE_IN_WHILE_ALL_FITS = 128;

    private static final int MAX_SHORTCUTS = 1 << 17;

    /** A reservation, or a value. Compared by identity. */
    public static final class Slot<V> {
        private final Basis basis;
        private final long expiresAt;
        private final int size;
        private volatile @Nullable Optional<V> shared;
        private final @Nullable Payload encoded;

        private Slot(Basis basis, long expiresAt, int size, @Nullable Optional<V> shared, @Nullable Payload encoded) {
            this.basis = basis;
            this.expiresAt = expiresAt;
            this.size = size;
            this.shared = shared;
            this.encoded = encoded;
        }

        private boolean hasValue() {
            return shared != null || encoded != null;
        }
    }

    /** What was so before the read. The slot is void once any of it has changed. */
    private record Basis(Object id, Feed feed, long topology, int generation) {}

    private final KeyFormat<K> keys;
    private final Values<V> values;
    private final Gateway gateway;
    private final Tracker tracker;
    private final Cache<Object, Slot<V>> slots;
    private final Policy<Object, Slot<V>> policy;
    private final AtomicReferenceArray<@Nullable Slot<V>> shortcuts;
    private final AtomicInteger generation = new AtomicInteger();

    private volatile int sampleMask = SAMPLE_ONE_IN_WHILE_ALL_FITS - 1;

    private NearCache(
            CacheSettings.Near limits, KeyFormat<K> keys, Values<V> values, Gateway gateway, Counters counts) {
        this.keys = keys;
        this.values = values;
        this.gateway = gateway;
        this.tracker = Tracker.of(gateway);
        // No entry weighs less than its share of the size, so one bound enforces both limits.
        int share = (int) Math.max(1, Math.min(Integer.MAX_VALUE, limits.maxSize() / limits.maxEntries()));
        this.slots = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(Math.min(limits.maxSize(), (long) share * limits.maxEntries()))
                .<Object, Slot<V>>weigher((id, slot) -> Math.max(share, slot.size))
                .<Object, Slot<V>>evictionListener((id, slot, cause) -> {
                    if (slot != null && slot.hasValue()) {
                        counts.nearEvictions.increment();
                        empty(slot);
                    }
                    sampleMask = SAMPLE_ONE_IN - 1;
                })
                .build();
        this.policy = slots.policy();
        int room = values.areShareable() ? Math.min(MAX_SHORTCUTS / 2, limits.maxEntries()) : 1;
        this.shortcuts = new AtomicReferenceArray<>(2 * Integer.highestOneBit(room));
    }

    /** Returns a near cache that starts to serve as soon as its nodes are tracked. */
    public static <K, V> NearCache<K, V> start(
            CacheSettings.Near limits, KeyFormat<K> keys, Values<V> values, Gateway gateway, Counters counters) {
        NearCache<K, V> cache = new NearCache<>(limits, keys, values, gateway, counters);
        cache.tracker.add(cache);
        return cache;
    }

    /** Returns the answer for {@code key}, or null if Redis must be asked. */
    public @Nullable Optional<V> get(K key, long now) {
        Slot<V> slot = find(keys.id(key));
        if (slot == null || slot.expiresAt - now <= 0 || !holds(slot.basis, now)) {
            return null;
        }
        return slot.encoded == null ? slot.shared : values.decode(slot.encoded);
    }

    /** Call before reading {@code key} from Redis. Returns null if what is read cannot be kept, or need not be. */
    public @Nullable Slot<V> reserve(K key, Key redisKey) {
        long topology = gateway.topologyVersion();
        Feed feed = tracker.feedOf(prefix(), redisKey);
        if (feed == null) {
            return null;
        }
        Basis basis = new Basis(keys.id(key), feed, topology, generation.get());
        long now = System.nanoTime();
        Slot<V> slot = slots.asMap().compute(basis.id(), (id, old) -> {
            boolean stands = old != null && old.basis.equals(basis) && (!old.hasValue() || old.expiresAt - now > 0);
            if (stands) {
                return old;
            }
            empty(old);
            return new Slot<>(basis, now, 0, null, null);
        });
        return slot == null || slot.hasValue() ? null : slot;
    }

    /** Keeps what {@code server} answered until {@code expiresAt}, unless the key has changed since it was reserved. */
    public void install(Slot<V> reservation, ServerId server, Payload payload, Optional<V> value, long expiresAt) {
        Basis basis = reservation.basis;
        if (basis.feed().isFrom(server)) {
            Slot<V> slot = values.areShareable()
                    ? new Slot<>(basis, expiresAt, payload.length(), value, null)
                    : new Slot<>(basis, expiresAt, payload.length(), null, payload);
            slots.asMap().replace(basis.id(), reservation, slot);
        }
    }

    /** Removes a reservation, if no value has taken its place. */
    public void release(Slot<V> reservation) {
        slots.asMap().remove(reservation.basis.id(), reservation);
    }

    public long size() {
        return slots.estimatedSize();
    }

    @Override
    public void close() {
        tracker.remove(this);
        dropAll();
    }

    Key prefix() {
        return keys.prefix();
    }

    void drop(Key key) {
        Object id = keys.idOf(key);
        if (id != null) {
            remove(id);
        }
    }

    void dropAll() {
        generation.incrementAndGet();
        slots.asMap().keySet().forEach(this::remove);
    }

    private @Nullable Slot<V> find(Object id) {
        int hash = id.hashCode();
        int index = (hash ^ hash >>> 16) & (shortcuts.length() - 1);
        boolean sampled = (ThreadLocalRandom.current().nextInt() & sampleMask) == 0;
        Slot<V> shortcut = shortcuts.get(index);
        if (shortcut != null && shortcut.shared == null) {
            shortcut = null;
        }
        if (shortcut != null && !sampled && id.equals(shortcut.basis.id())) {
            return shortcut;
        }
        Slot<V> slot = sampled ? slots.getIfPresent(id) : policy.getIfPresentQuietly(id);
        if (slot != null && slot != shortcut && slot.shared != null && (sampled || shortcut == null)) {
            shortcuts.set(index, slot);
        }
        return slot;
    }

    private void remove(Object id) {
        slots.asMap().computeIfPresent(id, (same, slot) -> {
            empty(slot);
            return null;
        });
    }

    private static void empty(@Nullable Slot<?> leaving) {
        if (leaving != null) {
            leaving.shared = null;
        }
    }

    private boolean holds(Basis basis, long now) {
        return basis.feed().isTrustedAt(now)
                && basis.generation() == generation.get()
                && basis.topology() == gateway.topologyVersion();
    }
}
