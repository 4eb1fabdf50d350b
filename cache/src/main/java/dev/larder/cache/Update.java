package dev.larder.cache;

import java.util.Collection;
import java.util.Collections;

/**
 * A running {@link CacheAside#update}, to which its write can add keys.
 *
 * @param <K> the type of keys
 */
public interface Update<K> {

    /**
     * Marks one more key, which is invalidated with the others. Call it before the commit.
     *
     * @throws UpdateRefusedException if the key could not be marked; do not commit
     * @throws IllegalStateException if the write has returned
     */
    default void add(K key) {
        addAll(Collections.singletonList(key));
    }

    /** Does what {@link #add} does for several keys. */
    void addAll(Collection<? extends K> keys);

    /**
     * A change to the database.
     *
     * @param <E> what it may throw
     */
    @FunctionalInterface
    interface Write<E extends Exception> {
        /** Makes the change and commits it. */
        void commit() throws E;
    }

    /**
     * A change to the database that finds out which keys it affects.
     *
     * @param <K> the type of keys
     * @param <E> what it may throw
     */
    @FunctionalInterface
    interface ScopedWrite<K, E extends Exception> {
        /** Makes the change, adds its keys to {@code update}, and then commits. */
        void commit(Update<K> update) throws E;
    }
}
