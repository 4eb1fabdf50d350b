package dev.larder.core.spi;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;

/**
 * Learns whether the threads that wait for one kind of event should yield before they park.
 *
 * <p>Past a few platform threads, waking a parked one costs more than its command. A thread that yields needs no waking,
 * and lets the others add their work to the same batch. But it wastes CPU if the event is far off, and loses a whole time
 * slice if it yields to a thread that computes. So a score keeps what yielding has lately saved, counted in yields; at
 * zero only an occasional thread tries. Updates race, which merely blurs the score.
 */
public final class Patience {

    private static final int MOST_YIELDS = 16;
    private static final int COST_OF_PARKING = 10;
    private static final int COST_OF_A_LOST_SLICE = 100;
    private static final long LOST_SLICE_NANOS = Duration.ofMillis(1).toNanos();
    private static final int MAX_SCORE = 8192;
    private static final int PROBE_ONE_IN = 128;

    private int score = MAX_SCORE / 8;

    /** Starts by assuming that yielding pays. */
    public Patience() {}

    /** Yields a few times while {@code ready} is false, if that has been paying. Returns false if the thread should park. */
    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler.
    public boolean yieldUntil(BooleanSupplier ready) {
        if (ready.getAsBoolean()) {
            return true;
        }
        if (isVirtual() || (score == 0 && ThreadLocalRandom.current().nextInt(PROBE_ONE_IN) != 0)) {
            return false;
        }
        long start = System.nanoTime();
        for (int yields = 1; yields <= MOST_YIELDS; yields++) {
            Thread.yield();
            long now = System.nanoTime();
            if (now - start > LOST_SLICE_NANOS) {
                record(-COST_OF_A_LOST_SLICE);
                return ready.getAsBoolean();
            }
            if (ready.getAsBoolean()) {
                record(COST_OF_PARKING - yields);
                return true;
            }
            start = now;
        }
        record(-MOST_YIELDS);
        return false;
    }

    private void record(int saved) {
        int current = score;
        int next = Math.max(0, Math.min(MAX_SCORE, current + saved));
        if (next != current) {
            score = next;
        }
    }

    /** Java 17 has no {@code Thread.isVirtual}. Parking a virtual thread is cheap, so it never yields. */
    private static boolean isVirtual() {
        return Thread.currentThread().getClass().getName().equals("java.lang.VirtualThread");
    }
}
