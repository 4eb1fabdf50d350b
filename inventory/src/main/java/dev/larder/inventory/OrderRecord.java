package dev.larder.inventory;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What an inventory remembers of an order.
 *
 * @param order the cart, which has no lines if it was cancelled before it arrived
 * @param state where it stands
 * @param since when it came into that state, or its hold was last extended
 * @param expiresAt when its hold ends, if it is held
 * @param refunded the units refunded so far
 */
public record OrderRecord(Order order, State state, Instant since, Optional<Instant> expiresAt, List<Line> refunded) {

    /** Where an order stands. Only {@code HELD} can become something else. */
    public enum State {
        /** Its units are set aside. */
        HELD,
        /** It was deducted, or held and confirmed. */
        SOLD,
        /** It was cancelled. */
        CANCELLED,
        /** Its hold ran out. */
        EXPIRED
    }
}
