package dev.larder.examples.support;

import com.typesafe.config.Config;
import dev.larder.core.spi.SettingsReader;
import dev.larder.inventory.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The examples' settings, which {@code reference.conf} explains.
 *
 * @param config the whole configuration, whose other sections Larder reads itself
 */
public record Settings(Config config, Jdbc database, Shop shop, FlashSale flashSale, int shardingKeys, Server server) {

    /** Each buyer is a thread. */
    private static final int MAX_BUYERS = 5_000;

    private static final int MAX_ROWS = 100_000;
    private static final int MAX_UNITS = 1_000_000;
    private static final List<String> READ_BY_LARDER = List.of(
            "redis",
            "inventory",
            "cache-defaults",
            "caches.product",
            "caches.banners",
            "caches.item",
            "caches.student");

    /** The {@code database} section. */
    public record Jdbc(Optional<String> url, Optional<String> user, Optional<String> password) {
        @Override
        public String toString() {
            return "Jdbc[user=" + user + "]"; // a URL can hold a password too
        }
    }

    /** The {@code shop} section. */
    public record Shop(int products, int views, int buyers, int units) {}

    /** The {@code flash-sale} section. */
    public record FlashSale(int buyers, int units, int lostReplies) {}

    /** The {@code server} section. */
    public record Server(int port, String schema, Duration hold, int products, int units) {}

    /**
     * Reads a whole configuration.
     *
     * @throws dev.larder.core.SettingsException naming every bad value and unknown key
     */
    public static Settings from(Config config) {
        SettingsReader larder = SettingsReader.of(config.getConfig("larder"), "larder", "larder");
        READ_BY_LARDER.forEach(larder::skip);
        SettingsReader examples = larder.section("examples");
        Settings settings = new Settings(
                config,
                jdbc(examples.section("database")),
                shop(examples.section("shop")),
                flashSale(examples.section("flash-sale")),
                examples.integer("sharding.keys", 1, MAX_ROWS),
                server(examples.section("server")));
        larder.finish();
        return settings;
    }

    /** Returns the section for {@code Inventory.open}. */
    public Config inventory() {
        return config.getConfig("larder.inventory");
    }

    private static Jdbc jdbc(SettingsReader section) {
        Optional<String> url = section.optionalText("url");
        if (url.isPresent() && !url.get().matches("jdbc:(h2|postgresql):.+")) {
            section.problem("url", "must start with jdbc:postgresql: or jdbc:h2:");
        }
        return new Jdbc(url, section.optionalText("user"), section.secret("password"));
    }

    private static Shop shop(SettingsReader section) {
        return new Shop(
                section.integer("products", 1, MAX_ROWS),
                section.integer("views", 1, 10_000_000),
                section.integer("buyers", 1, MAX_BUYERS),
                section.integer("units", 0, MAX_UNITS));
    }

    private static FlashSale flashSale(SettingsReader section) {
        return new FlashSale(
                section.integer("buyers", 1, MAX_BUYERS),
                section.integer("units", 0, MAX_UNITS),
                section.integer("lost-replies", 0, 100));
    }

    private static Server server(SettingsReader section) {
        String schema = section.text("schema");
        if (!schema.matches("[a-z][a-z0-9_]{0,62}")) {
            section.problem("schema", "must be a lower-case name of up to 63 letters, digits and underscores");
        }
        Duration hold = section.duration("hold");
        if (hold.compareTo(Limits.MAX_HOLD) > 0) {
            section.problem("hold", "must not exceed " + Limits.MAX_HOLD.toDays() + " days");
        }
        return new Server(
                section.integer("port", 0, 65_535),
                schema,
                hold,
                section.integer("products", 1, MAX_ROWS),
                section.integer("units", 0, MAX_UNITS));
    }
}
