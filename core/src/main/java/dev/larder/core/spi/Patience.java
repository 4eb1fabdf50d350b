package dev.larder.core.spi;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Learns whether callers of one queue should yield before they park. See {@link Handoff}.
 *
 * <p>Past a few platform threads, waking a parked caller costs more than its command. A caller that yields stays
 * runnable and needs no waking, but wastes CPU when answers are slow. So the score rises when yielding sufficed and
 * falls when it did not; at zero, only an occasional caller tries. Updates race, which merely blurs the score.
 */
public final class Patience {

    private static final int YIELDS = 12;
    private static final int MAX_SCORE = 256;
    private static final int PENALTY = 2;
    private static final int PROBE_ONE_IN = 64;

    private int score = MAX_SCORE;

    /** Starts by assuming that answers are quick. */
    public Patience() {}

    int yields() {
        return score > 0 || ThreadLocalRandom.current().nextInt(PROBE_ONE_IN) == 0 ? YIELDS : 0;
    }

    void record(boolean sufficed) {
        int current = score;
        int next = sufficed ? Math.min(MAX_SCORE, current + 1) : Math.max(0, current - PENALTY);
        if (next != current) {
            score = next;
        }
    }
}
