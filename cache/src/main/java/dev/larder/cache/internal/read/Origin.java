package dev.larder.cache.internal.read;

import dev.larder.cache.BulkLoader;
import dev.larder.cache.Loader;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The user's code that says what a key's value is and how long it keeps. There is at least one loader. */
public record Origin<K, V>(
        @Nullable Loader<K, V> loader,
        @Nullable BulkLoader<K, V> bulkLoader,
        @Nullable Function<? super V, Duration> ttlByValue) {}
