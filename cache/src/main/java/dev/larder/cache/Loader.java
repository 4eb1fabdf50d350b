package dev.larder.cache;

import java.util.Optional;

/**
 * Reads one key from the source of truth. It must see every commit that came before the call, so it must not use a
 * lagging replica, or a transaction that was open already.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
@FunctionalInterface
public interface Loader<K, V> {

    /**
     * Returns the key's value, or empty if there is none. It may read other keys from the cache, but not this one.
     *
     * @throws Exception to fail the read; a failure is never cached
     */
    Optional<V> load(K key) throws Exception;
}
