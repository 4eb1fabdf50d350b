package dev.larder.core.spi;

import java.time.Duration;

/**
 * A moment by which work must end.
 *
 * @param nanoTime the moment, on the clock of {@link System#nanoTime}
 */
public record Deadline(long nanoTime) {

    /** Returns the deadline that is {@code duration} from now. */
    public static Deadline after(Duration duration) {
        return new Deadline(System.nanoTime() + duration.toNanos());
    }

    /** Returns the time left, which is zero or less once the deadline has passed. */
    public long remainingNanos() {
        return nanoTime - System.nanoTime();
    }

    /** Returns whether no time is left. */
    public boolean hasPassed() {
        return remainingNanos() <= 0;
    }

    /** Returns the earlier of this deadline and {@code other}. */
    public Deadline orEarlier(Deadline other) {
        return nanoTime - other.nanoTime <= 0 ? this : other;
    }
}
