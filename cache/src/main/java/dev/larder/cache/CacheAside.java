package dev.larder.cache;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.core.type.TypeReference;

/**
 * A cache in Redis in front of a database. Thread-safe; build one for each kind of value, and keep it.
 *
 * <p>A read that starts after {@link #invalidate}, {@link #update} or {@link #clear} has succeeded never returns a
 * value whose load began before it, in any process, also after a failover or restart. With a near cache that holds at
 * once on the writer's own client, and within a second on others. Loaders must read committed, current data.
 *
 * <p>There is no {@code put}: two writers can put in the wrong order, and nothing could tell.
 *
 * <p>No key may be null. One whose text has more than 4,096 characters, or half of a surrogate pair, is refused with an
 * {@link IllegalArgumentException} before anything is sent. Once the cache or its client is closed, reads and writes
 * throw {@link IllegalStateException}.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public interface CacheAside<K, V> extends AutoCloseable {

    /**
     * Starts a cache whose values are stored as JSON.
     *
     * @param name starts every Redis key, as in {@code product:42}; not empty, not {@code larder}, and without braces or
     *     colons
     */
    static <K, V> CacheBuilder<K, V> builder(String name, Class<K> keyType, Class<V> valueType) {
        return new CacheBuilder<>(name, keyType, valueType);
    }

    /** Starts a cache of a generic type, given as in {@code new TypeReference<List<Banner>>() {}}. */
    static <K, V> CacheBuilder<K, V> builder(String name, Class<K> keyType, TypeReference<V> valueType) {
        return new CacheBuilder<>(name, keyType, valueType.getType());
    }

    /** Returns the name that the cache was built with. */
    String name();

    /**
     * Returns the key's value, or empty if the loader finds none. On a miss, one caller among all threads and processes
     * runs the loader, on its own thread, and the others wait for it. No failure of Redis fails the call: the loader
     * answers instead. A caller never gets a mutable object that the cache has also given to another.
     *
     * @throws LoadFailedException if the loader throws or returns null, or the thread is interrupted
     * @throws LoadRejectedException if too many loads are running for too long
     */
    Optional<V> get(K key);

    /** Returns the key's value if it is cached, fresh and within reach, and otherwise empty. Never loads or waits. */
    Optional<V> getIfPresent(K key);

    /**
     * Returns the values of {@code keys}, as {@link #get} would, in a new map in their order. Keys without a value are
     * left out. Cached values take one round trip to each node for every 4,096 keys. The misses go to the bulk loader
     * in one call, or else to the loader in turn.
     *
     * @throws LoadFailedException if a load fails
     * @throws LoadRejectedException if too many loads are running for too long
     */
    Map<K, V> getAll(Collection<? extends K> keys);

    /**
     * Removes a key's entry and voids any load of it that is running. Call it after the commit. It does not throw when
     * Redis is down, nor when the thread is interrupted: the result says whether it took effect.
     */
    default Invalidation invalidate(K key) {
        return invalidateAll(Collections.singletonList(key));
    }

    /** Does what {@link #invalidate} does for several keys, in one round trip to each node. */
    Invalidation invalidateAll(Collection<? extends K> keys);

    /**
     * Runs a write to the database so that none of {@code keys} is left stale, even if this process dies just after the
     * commit. The keys are marked first; while they are, reads go to the loader and nothing is cached. They are
     * invalidated afterwards, also if the write throws.
     *
     * @param write must commit before it returns
     * @return whether the closing invalidation took effect
     * @throws UpdateRefusedException if the keys could not be marked; the write has not run
     * @throws E what the write threw
     */
    default <E extends Exception> Invalidation update(Collection<? extends K> keys, Update.Write<E> write) throws E {
        Objects.requireNonNull(write, "write");
        return this.<E>update(keys, update -> write.commit());
    }

    /**
     * Does what {@link #update(Collection, Update.Write)} does, for a write that learns of more keys as it goes and
     * {@linkplain Update#add adds} them before its commit.
     */
    <E extends Exception> Invalidation update(Collection<? extends K> keys, Update.ScopedWrite<K, E> write) throws E;

    /**
     * Invalidates every key of this cache, on every node, with {@code SCAN}. That takes time in proportion to all the
     * keys on the servers.
     *
     * @throws redis.clients.jedis.exceptions.JedisException if a node was missed; some entries may remain
     */
    void clear();

    /** Returns what this object has counted since it was built. */
    CacheStats stats();

    /**
     * Frees the near cache and the key prefix. Entries stay in Redis, the client stays open, and deferred invalidations
     * are still replayed for as long as it does.
     */
    @Override
    void close();
}
