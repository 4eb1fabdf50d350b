package dev.larder.verification.drill;

import dev.larder.testkit.Deployment.Kind;
import dev.larder.verification.drill.fault.ClientFault;
import dev.larder.verification.drill.fault.ServerFault;
import java.time.Duration;
import java.util.List;

/**
 * What a drill is to do.
 *
 * @param seed fixes the order of the faults and each worker's choices, but not how they interleave
 * @param length the faults come in shuffled rounds for this long, and for one whole round at least
 * @param patience how long clients may take to get back to work, or to let go of their connections
 */
record Plan(
        Kit kit,
        Kind topology,
        long seed,
        Duration length,
        Size size,
        List<ServerFault> serverFaults,
        List<ClientFault> clientFaults,
        Duration patience) {

    /**
     * How much work there is.
     *
     * @param clients how many there are in all
     * @param childJvms how many of them have a JVM of their own
     * @param workers how many threads of each client make calls
     * @param pace the most calls that a worker makes at a tick
     * @param calm the longest time between a recovery and the next fault
     */
    record Size(int clients, int childJvms, int workers, int pace, Duration calm) {
        static final Size SMALL = new Size(3, 1, 5, 1, Duration.ZERO);
        static final Size FULL = new Size(4, 2, 8, 2, Duration.ofSeconds(2));
    }

    /** Drills Larder with every fault that the topology can have. */
    static Plan of(Kind topology, long seed, Duration length, Size size) {
        return new Plan(
                Kit.LARDER,
                topology,
                seed,
                length,
                size,
                ServerFault.of(topology),
                List.of(ClientFault.values()),
                Duration.ofSeconds(40));
    }
}
