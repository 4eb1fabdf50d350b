package dev.larder.cache.internal.support;

import com.typesafe.config.Config;
import dev.larder.core.spi.Names;
import dev.larder.core.spi.SettingsReader;
import java.time.Duration;
import java.util.List;

/** One cache's checked settings. {@code reference.conf} says what each means. */
public record CacheSettings(
        String name,
        String keyPrefix,
        boolean hashLayout,
        Duration ttl,
        double ttlJitter,
        Duration absentTtl,
        long maxValueSize,
        Duration lease,
        int maxConcurrentLoads,
        Duration maxLoadWait,
        Duration refreshAhead,
        Duration staleIfError,
        boolean keepAfterFailover,
        int maxPendingInvalidations,
        Near near) {

    private static final long REDIS_STRING_LIMIT = 512L << 20;

    /** The {@code near-cache} section. */
    public record Near(int maxEntries, long maxSize, boolean shareValues) {}

    /** Reads a section, and throws a {@code SettingsException} that lists whatever is wrong with it. */
    public static CacheSettings read(String name, Config section) {
        SettingsReader in = SettingsReader.of(section, "larder.caches." + name, "larder.cache-defaults");
        CacheSettings settings = new CacheSettings(
                name,
                keyPrefix(name, in),
                in.choice("layout", List.of("string", "hash")).equals("hash"),
                in.duration("ttl"),
                in.number("ttl-jitter", 0, 0.5),
                in.duration("absent-ttl", Duration.ZERO),
                in.bytes("max-value-size", 1, REDIS_STRING_LIMIT / 2),
                in.duration("lease", Duration.ofMillis(10)),
                in.integer("max-concurrent-loads", 1, Integer.MAX_VALUE),
                in.duration("max-load-wait", Duration.ZERO),
                in.duration("refresh-ahead", Duration.ZERO),
                in.duration("stale-if-error", Duration.ZERO),
                in.flag("keep-after-failover"),
                in.integer("max-pending-invalidations", 1, Integer.MAX_VALUE),
                new Near(
                        in.integer("near-cache.max-entries", 0, Integer.MAX_VALUE),
                        in.bytes("near-cache.max-size", 1, 1L << 40),
                        in.flag("near-cache.share-values")));
        in.finish();
        return settings;
    }

    private static String keyPrefix(String name, SettingsReader in) {
        String prefix = in.has("key-prefix") ? in.text("key-prefix") : name + ":";
        if (prefix.isEmpty()) {
            in.problem("key-prefix", "must not be empty, or clear() would delete every key on the server");
        } else if (prefix.startsWith(Names.RESERVED_PREFIX) || Names.RESERVED_PREFIX.startsWith(prefix)) {
            in.problem(
                    "key-prefix",
                    "\"" + prefix + "\" overlaps Larder's own keys, which start with \"" + Names.RESERVED_PREFIX
                            + "\"; choose another name or prefix");
        } else if (!Utf8.canEncode(prefix)) {
            in.problem("key-prefix", "must not contain half of a surrogate pair");
        }
        return prefix;
    }
}
