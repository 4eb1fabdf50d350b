package dev.larder.inventory;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.larder.core.spi.SettingsReader;
import dev.larder.inventory.internal.store.Checks;
import java.time.Duration;
import java.util.OptionalInt;

/**
 * How a client uses an inventory. Start from {@link #defaults} or {@link #from}. Immutable.
 *
 * @param retention how long the ids and movements that this client writes are kept; never less than its timeout
 * @param minReplicas how many replicas must have a change before it is acknowledged; if empty, one where the primary
 *     has had a replica
 * @param maxQueued how many orders may wait to be sent
 * @param takeoverAfter how long another journal consumer must have left a page unacknowledged before this client's
 *     consumers take it over
 */
public record InventorySettings(Duration retention, OptionalInt minReplicas, int maxQueued, Duration takeoverAfter) {

    private static final String SECTION = "larder.inventory";
    private static final int MAX_REPLICAS = 100;
    private static final Duration LONGEST = Duration.ofDays(36_500);

    /** Refuses a value that is out of range with {@code IllegalArgumentException}. */
    public InventorySettings {
        Checks.duration("retention", retention, LONGEST);
        Checks.number("value", "min-replicas", minReplicas.orElse(0), 0, MAX_REPLICAS);
        Checks.number("value", "max-queued", maxQueued, 1, Integer.MAX_VALUE);
        Checks.duration("takeover-after", takeoverAfter, LONGEST);
    }

    /** Returns the settings in the library's {@code reference.conf}. */
    public static InventorySettings defaults() {
        return from(ConfigFactory.empty());
    }

    /**
     * Reads a section shaped like {@code larder.inventory} in {@code reference.conf}, which supplies the defaults.
     *
     * @throws dev.larder.core.SettingsException naming every bad value and unknown key
     */
    public static InventorySettings from(Config section) {
        SettingsReader reader = SettingsReader.of(section, SECTION, SECTION);
        Duration retention = reader.duration("retention");
        OptionalInt minReplicas = minReplicas(reader);
        int maxQueued = reader.integer("max-queued", 1, Integer.MAX_VALUE);
        Duration takeoverAfter = reader.duration("takeover-after");
        reader.finish();
        return new InventorySettings(retention, minReplicas, maxQueued, takeoverAfter);
    }

    /** Returns these settings with another retention. */
    public InventorySettings withRetention(Duration period) {
        return new InventorySettings(period, minReplicas, maxQueued, takeoverAfter);
    }

    /** Returns these settings with a fixed number of replicas to wait for. 0 prefers selling to safety. */
    public InventorySettings withMinReplicas(int replicas) {
        return new InventorySettings(retention, OptionalInt.of(replicas), maxQueued, takeoverAfter);
    }

    /** Returns these settings with another bound on the queue. */
    public InventorySettings withMaxQueued(int orders) {
        return new InventorySettings(retention, minReplicas, orders, takeoverAfter);
    }

    /** Returns these settings with another wait before a take-over. */
    public InventorySettings withTakeoverAfter(Duration idle) {
        return new InventorySettings(retention, minReplicas, maxQueued, idle);
    }

    private static OptionalInt minReplicas(SettingsReader reader) {
        return reader.text("min-replicas").equalsIgnoreCase("auto")
                ? OptionalInt.empty()
                : OptionalInt.of(reader.integer("min-replicas", 0, MAX_REPLICAS));
    }
}
