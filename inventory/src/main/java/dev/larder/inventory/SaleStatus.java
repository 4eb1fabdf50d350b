package dev.larder.inventory;

import java.time.Instant;
import java.util.Optional;

/**
 * Whether an inventory takes orders.
 *
 * @param state the first of the states that applies
 * @param opensAt when the sale opens, if it is scheduled
 * @param closesAt when the sale closes, if it is scheduled
 */
public record SaleStatus(State state, Optional<Instant> opensAt, Optional<Instant> closesAt) {

    /** What an inventory does with a new order. */
    public enum State {
        /** Throws {@link InventoryHaltedException}, until it is reconciled. */
        HALTED,
        /** Refuses it, since the closing time has come. */
        CLOSED,
        /** Refuses it, until {@link Inventory#resume}. */
        PAUSED,
        /** Refuses it, until the opening time. */
        NOT_OPEN_YET,
        /** Takes it, if there is stock. */
        ON_SALE
    }
}
