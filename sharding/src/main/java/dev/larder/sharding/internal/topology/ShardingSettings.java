package dev.larder.sharding.internal.topology;

import dev.larder.core.RedisSettings;
import dev.larder.core.spi.NodeFactory.Login;
import dev.larder.core.spi.SettingsReader;
import dev.larder.sharding.RingOptions;
import dev.larder.sharding.Shard;
import dev.larder.sharding.internal.placement.JedisRing;
import dev.larder.sharding.internal.placement.Modulo;
import dev.larder.sharding.internal.placement.Placement;
import dev.larder.sharding.internal.placement.SlotTable;
import dev.larder.sharding.internal.placement.UserPlacement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/** The {@code larder.redis.sharding} section. Its servers are in the order of the placement's shards. */
public record ShardingSettings(
        Placement placement, List<Endpoint> endpoints, boolean layoutCheck, double maxMisplacedPercent) {

    static final String TOPOLOGY = "sharded";
    static final String SECTION = "sharding";
    private static final String PATH = "larder.redis." + SECTION;

    /** Where a shard is, and how to sign in. */
    public record Endpoint(Shard shard, HostAndPort address, Login login) {

        /** Returns what errors and statistics call the shard. */
        public String name() {
            return shard.name() != null ? shard.name() : location();
        }

        /** Returns the address, and the database if the shard has its own. */
        public String location() {
            return login.database() == null ? address.toString() : address + "/" + login.database();
        }
    }

    /**
     * Returns the sharding part of a client's settings.
     *
     * @throws IllegalArgumentException if they are for another topology
     */
    public static ShardingSettings of(RedisSettings settings) {
        String topology = settings.config().getString("topology").strip();
        if (!topology.equalsIgnoreCase(TOPOLOGY)) {
            throw new IllegalArgumentException("larder.redis.topology must be sharded here, not " + topology
                    + "; a single server can be described as one shard");
        }
        SettingsReader reader = SettingsReader.of(settings.config().getConfig(SECTION), PATH, PATH);
        ShardingSettings sharding = read(reader);
        reader.finish();
        return sharding;
    }

    static ShardingSettings read(SettingsReader section) {
        List<Endpoint> endpoints = new ArrayList<>();
        for (SettingsReader item : section.sections("shards")) {
            Endpoint endpoint = readEndpoint(item);
            if (!endpoint.address().getHost().isEmpty()
                    && endpoints.stream().anyMatch(other -> other.location().equals(endpoint.location()))) {
                item.problem("address", "is also an earlier shard's; each needs its own server or database");
            }
            endpoints.add(endpoint);
        }
        return new ShardingSettings(
                readPlacement(section, endpoints.stream().map(Endpoint::shard).toList()),
                List.copyOf(endpoints),
                section.flag("layout-check"),
                section.number("max-misplaced-percent", 0, 100));
    }

    private static Endpoint readEndpoint(SettingsReader item) {
        int weight = item.has("weight") ? item.integer("weight", 0, Shard.MAX_WEIGHT) : 1;
        Login login = new Login(
                item.optionalText("user").orElse(null),
                item.secret("password").orElse(null),
                item.has("database") ? item.integer("database", 0, Integer.MAX_VALUE) : null);
        Shard shard = new Shard(item.optionalText("name").orElse(null), weight);
        return new Endpoint(shard, item.address("address", Protocol.DEFAULT_PORT), login);
    }

    private static Placement readPlacement(SettingsReader section, List<Shard> shards) {
        String strategy = section.text("strategy");
        String builtIn = strategy.toLowerCase(Locale.ROOT);
        RingOptions ring = readRingOptions(section);
        if (!builtIn.startsWith("jedis") && !ring.equals(RingOptions.DEFAULT)) {
            section.problem(ring.keyTags() != null ? "key-tags" : "hash", "applies only to jedis-2.9 and jedis-3");
        }
        try {
            return switch (builtIn) {
                case "slots" -> new SlotTable(shards);
                case "modulo" -> new Modulo(shards);
                case "jedis-2.9" -> new JedisRing(JedisRing.Version.V2_9, shards, ring);
                case "jedis-3" -> new JedisRing(JedisRing.Version.V3, shards, ring);
                default ->
                    strategy.contains(".") && !strategy.contains("-")
                            ? new UserPlacement(strategy, shards)
                            : refuse(
                                    section,
                                    "strategy",
                                    "must be slots, modulo, jedis-2.9, jedis-3 or the full name of a class, not \""
                                            + strategy + "\"");
            };
        } catch (IllegalArgumentException e) {
            return refuse(section, "shards", "cannot be laid out: " + e.getMessage());
        }
    }

    /** Notes a problem, and returns a stand-in as the reader's own getters do. */
    private static Placement refuse(SettingsReader section, String path, String complaint) {
        section.problem(path, complaint);
        return new Modulo(List.of(Shard.unnamed()));
    }

    private static RingOptions readRingOptions(SettingsReader section) {
        RingOptions.Hash hash = RingOptions.Hash.valueOf(
                section.choice("hash", List.of("murmur", "md5")).toUpperCase(Locale.ROOT));
        String pattern = section.text("key-tag-pattern");
        if (!section.flag("key-tags")) {
            if (!pattern.equals(RingOptions.BRACES.pattern())) {
                section.problem("key-tag-pattern", "has no effect unless key-tags = true");
            }
            return new RingOptions(hash, null);
        }
        try {
            return new RingOptions(hash, Pattern.compile(pattern));
        } catch (IllegalArgumentException e) {
            section.problem(
                    "key-tag-pattern", "must be a regular expression with a group round the tag, not " + pattern);
            return new RingOptions(hash, null);
        }
    }
}
