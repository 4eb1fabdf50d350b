package dev.larder.core;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How one node is doing.
 *
 * @param stats its name, pool counts and totals
 * @param server what it says of itself; empty if it did not answer or may not be asked for {@code INFO}
 * @param latency how long a {@code PING} took; empty if it got no answer
 * @param problem why something above is missing
 */
public record NodeHealth(
        NodeStats stats, Optional<Server> server, Optional<Duration> latency, Optional<String> problem) {

    /** Returns the shard's name, or else the node's address. */
    public String name() {
        return stats.name();
    }

    /** Returns whether the node answered. */
    public boolean isUp() {
        return latency.isPresent();
    }

    /** A server's part in replication. */
    public enum Role {
        /** Takes writes. */
        PRIMARY,
        /** Copies a primary. */
        REPLICA
    }

    /**
     * What a server says of itself.
     *
     * @param version its Redis version
     * @param role whether it takes writes
     * @param replicas how many replicas are attached
     * @param persistence what it would keep through a restart or under memory pressure
     */
    public record Server(String version, Role role, int replicas, Persistence persistence) {}

    /**
     * How a server keeps its data. The optional parts are empty where {@code CONFIG} is barred.
     *
     * @param rdbSchedule its {@code save} setting, which is empty text if it takes no snapshots on its own
     * @param lastSave when it last saved a snapshot, or else started
     * @param lastSaveSucceeded whether the latest background snapshot was written
     * @param aofEnabled whether it keeps an append-only file
     * @param aofFsync its {@code appendfsync} setting
     * @param evictionPolicy its {@code maxmemory-policy} setting
     */
    public record Persistence(
            Optional<String> rdbSchedule,
            Instant lastSave,
            boolean lastSaveSucceeded,
            boolean aofEnabled,
            Optional<String> aofFsync,
            String evictionPolicy) {}
}
