package dev.larder.examples.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.core.SettingsException;
import dev.larder.core.spi.SettingsReader;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * The Redis that an example runs on: the servers that the configuration names, or else local ones. On named servers the
 * example's keys start with a random prefix, so that it touches no others.
 */
public final class Servers implements AutoCloseable {

    /** A small machine can take longer than the default to get a thousand threads going. */
    private static final Config PATIENT = ConfigFactory.parseString("timeout = 10s, connect-timeout = 10s");

    private final Config config;
    private final Redis redis;
    private final @Nullable Deployment local;
    private final String prefix;
    private final boolean sweep;

    private Servers(Config config, Redis redis, @Nullable Deployment local, String prefix, boolean sweep) {
        this.config = config;
        this.redis = redis;
        this.local = local;
        this.prefix = prefix;
        this.sweep = sweep;
    }

    /** Connects for one run, whose keys are deleted on closing. Starts {@code kind} unless the settings say otherwise. */
    public static Servers temporary(Settings settings, Kind kind) {
        return open(settings, kind, newId(), true);
    }

    /** Connects to keys that belong with {@code database}, and last as long as it does. */
    public static Servers beside(Database database, Settings settings, Kind kind) {
        return open(settings, kind, database.id(), database.isTemporary());
    }

    /** Returns settings for a server that the example started. Only timeouts and pooling come from the user's. */
    public static RedisSettings local(Settings settings, HostAndPort address) {
        Config given = given(settings);
        Config section = PATIENT;
        for (String path : List.of("timeout", "connect-timeout", "pool", "shared")) {
            section = given.withOnlyPath(path).withFallback(section);
        }
        return RedisSettings.from(section.withValue("nodes", ConfigValueFactory.fromAnyRef(address.toString())));
    }

    static String newId() {
        return UUID.randomUUID().toString().substring(24);
    }

    private static Servers open(Settings settings, Kind kind, String id, boolean sweep) {
        Config given = given(settings);
        if (given.hasPath("nodes") || given.hasPath("sharding.shards")) {
            return new Servers(settings.config(), connectNamed(given), null, "example-" + id + "-", sweep);
        }
        for (String path : List.of("user", "password")) {
            if (given.hasPath(path)) {
                throw new SettingsException(List.of("larder.redis." + path
                        + " is for your own servers; name them in larder.redis.nodes, or leave it out"));
            }
        }
        Deployment local = Deployment.start(given.hasPath("topology") ? topology(given) : kind);
        try {
            Config section =
                    ConfigFactory.parseString(local.hocon()).withFallback(given).withFallback(PATIENT);
            return new Servers(settings.config(), Redis.connect(section), local, "", false);
        } catch (RuntimeException e) {
            local.close();
            throw e;
        }
    }

    private static Redis connectNamed(Config section) {
        if (!section.hasPath("nodes") && topology(section) != Kind.SHARDED) {
            throw new SettingsException(List.of("larder.redis.sharding.shards needs larder.redis.topology = sharded"));
        }
        Redis redis = Redis.connect(section);
        try {
            redis.ping(); // connecting alone puts up with a server that is down
            return redis;
        } catch (RuntimeException e) {
            redis.close();
            throw e;
        }
    }

    private static Kind topology(Config section) {
        SettingsReader reader = SettingsReader.of(section, "larder.redis", "larder.redis");
        String name = reader.choice("topology", List.of("standalone", "sentinel", "cluster", "sharded"));
        reader.config().root().keySet().forEach(reader::skip);
        reader.finish();
        return Kind.valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** Returns what the user set in {@code larder.redis}, without the defaults. */
    private static Config given(Settings settings) {
        Config all = settings.config().getConfig("larder.redis");
        Config given = all;
        for (var setting : all.entrySet()) {
            if ("reference.conf".equals(setting.getValue().origin().resource())) {
                given = given.withoutPath(setting.getKey());
            }
        }
        return given;
    }

    /** Returns the client. */
    public Redis redis() {
        return redis;
    }

    /** Makes a key, a key prefix or an inventory's name this example's own. */
    public String own(String name) {
        return prefix + name;
    }

    /** Returns the section {@code larder.caches.NAME}, with a key prefix that is this example's own. */
    public Config cache(String name) {
        Config section = config.getConfig("larder.caches." + name);
        String keyPrefix = section.hasPath("key-prefix") ? section.getString("key-prefix") : name + ":";
        return section.withValue("key-prefix", ConfigValueFactory.fromAnyRef(own(keyPrefix.strip())));
    }

    /** Returns this example's keys in order, without Larder's own. */
    public List<String> keys() {
        return redis.scanKeys(own("*"))
                .filter(key -> !key.startsWith("larder:"))
                .distinct()
                .sorted()
                .toList();
    }

    /** Counts those keys on each node. */
    public Map<String, Integer> keysByNode() {
        Map<String, Integer> counts = new TreeMap<>();
        redis.gateway().nodes().forEach(node -> counts.put(node.name(), 0));
        keys().forEach(key ->
                counts.merge(redis.gateway().nodeOf(key.getBytes(UTF_8)).name(), 1, Integer::sum));
        return counts;
    }

    @Override
    public String toString() {
        int primaries = redis.stats().size();
        return "%s, %d %s, %s"
                .formatted(
                        redis.settings().config().getString("topology"),
                        primaries,
                        primaries == 1 ? "primary" : "primaries",
                        local != null ? "started for this run" : "keys under " + prefix);
    }

    @Override
    public void close() {
        try (local;
                redis) {
            Thread.interrupted(); // Ctrl-C has ended the example, and must not end its clean-up
            if (sweep) {
                redis.deleteByPrefix(prefix);
                redis.deleteByPrefix("larder:{" + prefix);
            }
        }
    }
}
