package dev.larder.cache.internal;

import dev.larder.cache.CacheAside;
import dev.larder.cache.CacheStats;
import dev.larder.cache.Codec;
import dev.larder.cache.Invalidation;
import dev.larder.cache.Update;
import dev.larder.cache.internal.codec.Values;
import dev.larder.cache.internal.entry.HashLayout;
import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.KeyFormat;
import dev.larder.cache.internal.entry.Layout;
import dev.larder.cache.internal.entry.StringLayout;
import dev.larder.cache.internal.link.Link;
import dev.larder.cache.internal.near.NearCache;
import dev.larder.cache.internal.read.Origin;
import dev.larder.cache.internal.read.Parts;
import dev.larder.cache.internal.read.Reads;
import dev.larder.cache.internal.support.CacheSettings;
import dev.larder.cache.internal.support.Counters;
import dev.larder.cache.internal.write.Invalidator;
import dev.larder.cache.internal.write.Prefixes;
import dev.larder.cache.internal.write.Writes;
import dev.larder.core.spi.Gateway;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A cache object: its reads, its writes, and what it shares with the client's other caches. */
public final class RedisCacheAside<K, V> implements CacheAside<K, V> {

    private final String name;
    private final Key prefix;
    private final Prefixes prefixes;
    private final Invalidator invalidator;
    private final @Nullable NearCache<K, V> near;
    private final Reads<K, V> reads;
    private final Writes<K> writes;
    private final Counters counters = new Counters();
    private final AtomicBoolean closed = new AtomicBoolean();

    public RedisCacheAside(
            Gateway gateway,
            CacheSettings settings,
            KeyFormat<K> keys,
            Codec<V> codec,
            boolean shareable,
            Origin<K, V> origin) {
        Link link = Link.of(gateway);
        Values<V> values = new Values<>(settings.name(), codec, shareable, counters);
        Layout layout = settings.hashLayout() ? new HashLayout() : new StringLayout();
        this.name = settings.name();
        this.prefix = keys.prefix();
        this.prefixes = Prefixes.of(gateway);
        this.invalidator = prefixes.open(name, prefix);
        this.near = settings.near().maxEntries() == 0
                ? null
                : NearCache.start(settings.near(), keys, values, gateway, counters);
        this.reads =
                new Reads<>(new Parts<>(settings, keys, values, layout, link, invalidator, near, counters), origin);
        this.writes = new Writes<>(settings, keys, link, invalidator, counters);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Optional<V> get(K key) {
        requireOpen();
        return reads.get(key, true);
    }

    @Override
    public Optional<V> getIfPresent(K key) {
        requireOpen();
        return reads.get(key, false);
    }

    @Override
    public Map<K, V> getAll(Collection<? extends K> keys) {
        requireOpen();
        return reads.getAll(keys);
    }

    @Override
    public Invalidation invalidateAll(Collection<? extends K> keys) {
        requireOpen();
        return writes.invalidate(keys);
    }

    @Override
    public <E extends Exception> Invalidation update(Collection<? extends K> keys, Update.ScopedWrite<K, E> write)
            throws E {
        requireOpen();
        return writes.update(keys, Objects.requireNonNull(write, "write"));
    }

    @Override
    public void clear() {
        requireOpen();
        invalidator.clear();
    }

    @Override
    public CacheStats stats() {
        return counters.snapshot(invalidator.pending(), near == null ? 0 : near.size());
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            if (near != null) {
                near.close();
            }
            prefixes.release(name, prefix);
        }
    }

    @Override
    public String toString() {
        return "CacheAside[" + name + "]";
    }

    private void requireOpen() {
        if (closed.get()) {
            throw new IllegalStateException("Cache " + name + " is closed");
        }
    }
}
