package dev.larder.verification.drill.fault;

import dev.larder.testkit.Deployment.Kind;
import java.util.List;
import java.util.stream.Stream;

/** What can befall the servers and the network. {@link Saboteur} has the details. */
public enum ServerFault {
    CUT_CONNECTIONS,
    CUT_REPLIES,
    LATE_REQUESTS,
    DELAY,
    SILENCE,
    REFUSAL,
    FREEZE,
    RESTART,
    REPLICA_RESTART,
    SCRIPT_FLUSH,
    FULL_MEMORY,
    EVICTION,
    KILL_AND_FAILOVER,
    FREEZE_AND_FAILOVER,
    PLANNED_FAILOVER,
    SENTINEL_RESTART,
    SLOT_MIGRATION;

    /** Returns all that can happen to a topology. */
    public static List<ServerFault> of(Kind kind) {
        return Stream.of(values())
                .filter(fault -> fault != SENTINEL_RESTART || kind == Kind.SENTINEL)
                .filter(fault -> fault != SLOT_MIGRATION || kind == Kind.CLUSTER)
                .toList();
    }
}
