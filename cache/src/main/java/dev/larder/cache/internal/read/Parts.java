package dev.larder.cache.internal.read;

import dev.larder.cache.internal.codec.Values;
import dev.larder.cache.internal.entry.KeyFormat;
import dev.larder.cache.internal.entry.Layout;
import dev.larder.cache.internal.link.Link;
import dev.larder.cache.internal.near.NearCache;
import dev.larder.cache.internal.support.CacheSettings;
import dev.larder.cache.internal.support.Counters;
import dev.larder.cache.internal.write.Invalidator;
import org.jspecify.annotations.Nullable;

/** What the steps of one cache's reads have in common. */
public record Parts<K, V>(
        CacheSettings settings,
        KeyFormat<K> keys,
        Values<V> values,
        Layout layout,
        Link link,
        Invalidator invalidator,
        @Nullable NearCache<K, V> near,
        Counters counters) {}
