package dev.larder.cache;

import static java.util.Objects.requireNonNull;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.larder.cache.internal.RedisCacheAside;
import dev.larder.cache.internal.codec.Immutability;
import dev.larder.cache.internal.codec.JsonCodec;
import dev.larder.cache.internal.entry.KeyFormat;
import dev.larder.cache.internal.read.Origin;
import dev.larder.cache.internal.support.CacheSettings;
import dev.larder.core.Redis;
import dev.larder.core.spi.Names;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Describes a {@link CacheAside}. It needs a {@link #loader} or a {@link #bulkLoader}; everything else has a default.
 * Most methods set the configuration key of the same name, and the last word on a key counts. Not thread-safe.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class CacheBuilder<K, V> {

    private final String name;
    private final Class<K> keyType;
    private final Type valueType;

    private Config config = ConfigFactory.empty();
    private @Nullable Loader<K, V> loader;
    private @Nullable BulkLoader<K, V> bulkLoader;
    private @Nullable Function<? super K, String> keyFunction;
    private @Nullable Function<? super V, Duration> ttlByValue;
    private @Nullable Codec<V> codec;

    CacheBuilder(String name, Class<K> keyType, Type valueType) {
        this.name = Names.check("cache", name);
        if (Names.RESERVED_PREFIX.equals(name + ":")) {
            throw new IllegalArgumentException("The cache name \"" + name + "\" is reserved for Larder's own keys");
        }
        this.keyType = requireNonNull(keyType, "keyType");
        this.valueType = requireNonNull(valueType, "valueType");
    }

    /** Takes the settings in a section such as {@code larder.caches.product}. */
    public CacheBuilder<K, V> configure(Config section) {
        config = section.withFallback(config);
        return this;
    }

    /** Sets how one key is loaded. */
    public CacheBuilder<K, V> loader(Loader<K, V> loader) {
        this.loader = requireNonNull(loader, "loader");
        return this;
    }

    /** Sets how several keys are loaded at once. It also loads single keys if there is no {@link #loader}. */
    public CacheBuilder<K, V> bulkLoader(BulkLoader<K, V> bulkLoader) {
        this.bulkLoader = requireNonNull(bulkLoader, "bulkLoader");
        return this;
    }

    /**
     * Sets the text of a key, which follows the prefix. Keys with the same text are the same key. It is needed unless
     * keys are strings, whole numbers, booleans, enums, {@code UUID}s, {@code LocalDate}s or {@code Instant}s.
     */
    public CacheBuilder<K, V> keyFunction(Function<? super K, String> keyFunction) {
        this.keyFunction = requireNonNull(keyFunction, "keyFunction");
        return this;
    }

    /**
     * Sets what every Redis key starts with, in place of the name and a colon; spaces round it are dropped. The cache
     * owns all such keys, and replaces or deletes whatever it finds in them.
     */
    public CacheBuilder<K, V> keyPrefix(String prefix) {
        return set("key-prefix", prefix);
    }

    /** Stores values with {@code codec} instead of as JSON. */
    public CacheBuilder<K, V> codec(Codec<V> codec) {
        this.codec = requireNonNull(codec, "codec");
        return this;
    }

    /**
     * Stores values as JSON with a copy of {@code mapper}. The copy has no default typing, writes every property, and
     * refuses JSON that lacks one.
     */
    public CacheBuilder<K, V> mapper(JsonMapper mapper) {
        return codec(new JsonCodec<>(valueType, requireNonNull(mapper, "mapper")));
    }

    /** Stores each value as a Redis hash, with one field for each property. Values must be JSON objects. */
    public CacheBuilder<K, V> hashLayout() {
        return set("layout", "hash");
    }

    /** Sets the longest that a value is served after it was loaded. The default is 10 minutes. */
    public CacheBuilder<K, V> ttl(Duration ttl) {
        return set("ttl", ttl);
    }

    /** Chooses each value's TTL, in place of {@link #ttl}. A value that gets less than a millisecond is not cached. */
    public CacheBuilder<K, V> ttlByValue(Function<? super V, Duration> ttlByValue) {
        this.ttlByValue = requireNonNull(ttlByValue, "ttlByValue");
        return this;
    }

    /** Shortens each TTL by a random share up to {@code share}, from 0 to 0.5. The default is 0.1. */
    public CacheBuilder<K, V> ttlJitter(double share) {
        return set("ttl-jitter", Double.toString(share));
    }

    /** Sets how long the absence of a key is cached, at most {@link #ttl}. The default is 30 seconds; zero is never. */
    public CacheBuilder<K, V> absentTtl(Duration ttl) {
        return set("absent-ttl", ttl);
    }

    /** Sets the size of the largest encoded value that is cached. The default is 2 MiB. */
    public CacheBuilder<K, V> maxValueSize(long bytes) {
        return set("max-value-size", Long.toString(bytes));
    }

    /**
     * Sets how long one load may keep a cold key to itself, and how long a dead writer's mark lasts. A load that takes
     * longer is returned but not cached. The default is 10 seconds.
     */
    public CacheBuilder<K, V> lease(Duration lease) {
        return set("lease", lease);
    }

    /** Sets how many loader calls of this cache object may run at once. The default is 32. */
    public CacheBuilder<K, V> maxConcurrentLoads(int loads) {
        return set("max-concurrent-loads", Integer.toString(loads));
    }

    /** Sets how long a read waits for its turn to load. The default is 5 seconds. */
    public CacheBuilder<K, V> maxLoadWait(Duration wait) {
        return set("max-load-wait", wait);
    }

    /**
     * Makes a hit reload its key in the background once it is this close to expiry and in the second half of its TTL.
     * The loader then runs on one of the client's threads. Off by default.
     */
    public CacheBuilder<K, V> refreshAhead(Duration beforeExpiry) {
        return set("refresh-ahead", beforeExpiry);
    }

    /** Serves a value for this long after it expired, but only if its load fails. Off by default. */
    public CacheBuilder<K, V> staleIfError(Duration afterExpiry) {
        return set("stale-if-error", afterExpiry);
    }

    /** Keeps using entries after a restart, failover or slot move, at the risk of one whose invalidation was lost. */
    public CacheBuilder<K, V> keepAfterFailover() {
        return set("keep-after-failover", "true");
    }

    /** Sets how many unsent invalidations are remembered before a clear is owed instead. The default is 10,000. */
    public CacheBuilder<K, V> maxPendingInvalidations(int keys) {
        return set("max-pending-invalidations", Integer.toString(keys));
    }

    /** Also keeps up to {@code maxEntries} in this process, and by default at most 64 MiB of them. Zero is off. */
    public CacheBuilder<K, V> nearCache(int maxEntries) {
        return set("near-cache.max-entries", Integer.toString(maxEntries));
    }

    /** Sets the most that the near cache's encoded values may add up to. */
    public CacheBuilder<K, V> nearCacheMaxSize(long bytes) {
        return set("near-cache.max-size", Long.toString(bytes));
    }

    /**
     * Hands callers one and the same object, as is done anyway for deeply immutable types. That saves decoding on each
     * near-cache hit; callers must then never change a value.
     */
    public CacheBuilder<K, V> shareValues() {
        return set("near-cache.share-values", "true");
    }

    /**
     * Returns the cache. Redis need not be up.
     *
     * @throws dev.larder.core.SettingsException if a setting is wrong or unknown
     * @throws IllegalArgumentException if the keys need a {@link #keyFunction}, the values do not fit the hash layout,
     *     or the key prefix overlaps that of another open cache on this client
     * @throws IllegalStateException if there is no loader
     */
    public CacheAside<K, V> build(Redis redis) {
        CacheSettings settings = CacheSettings.read(name, config);
        KeyFormat<K> keys = KeyFormat.of(settings.keyPrefix(), keyType, keyFunction);
        Codec<V> chosen = codec != null ? codec : new JsonCodec<>(valueType, null);
        if (settings.hashLayout() && !(chosen instanceof JsonCodec<V> json && json.mayWriteObjects())) {
            throw new IllegalArgumentException("Cache " + name + " cannot use the hash layout, which needs values that"
                    + " Jackson writes as JSON objects; use the string layout for " + valueType.getTypeName());
        }
        if (loader == null && bulkLoader == null) {
            throw new IllegalStateException("Cache " + name + " needs a loader or a bulkLoader");
        }
        boolean shareable = settings.near().shareValues() || Immutability.isDeep(valueType);
        return new RedisCacheAside<>(
                redis.gateway(), settings, keys, chosen, shareable, new Origin<>(loader, bulkLoader, ttlByValue));
    }

    private CacheBuilder<K, V> set(String path, Duration duration) {
        long millis = requireNonNull(duration, path).toMillis();
        return set(path, millis + "ms");
    }

    private CacheBuilder<K, V> set(String path, String value) {
        return configure(ConfigFactory.parseMap(Map.of(path, requireNonNull(value, path))));
    }
}
