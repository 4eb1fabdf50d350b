package dev.larder.cache;

import java.util.Map;
import java.util.Set;

/**
 * Reads several keys from the source of truth, under the rules of a {@link Loader}.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
@FunctionalInterface
public interface BulkLoader<K, V> {

    /**
     * Returns the values of those {@code keys} that have one. Keys that were not asked for are ignored.
     *
     * @param keys not empty, and not modifiable
     * @throws Exception to fail the read; a failure is never cached
     */
    Map<K, V> load(Set<K> keys) throws Exception;
}
