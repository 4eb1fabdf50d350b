package dev.larder.inventory.internal.link;

import dev.larder.core.spi.Deadline;

/**
 * A reading of one server's clock, by which a request tells the server when it lapses. A request that is delayed past
 * its caller's deadline then does nothing, whatever the two machines' clocks say.
 *
 * @param server the stamp of the server that was read
 * @param millis its time
 * @param nanoTime this machine's time when the reading arrived, which is later than when it was taken
 */
record RedisClock(long server, double millis, long nanoTime) {

    /** Makes every request lapse at once; the server's refusal brings a reading. */
    static final RedisClock UNKNOWN = new RedisClock(0, Double.NEGATIVE_INFINITY, 0);

    /** Allows for the server's clock running a thousandth slower than this one. */
    private static final double MILLIS_PER_NANO = 0.999e-6;

    /** Returns a time that the server's clock will have reached by {@code deadline}. */
    double at(Deadline deadline) {
        return millis + (double) (deadline.nanoTime() - nanoTime) * MILLIS_PER_NANO;
    }
}
