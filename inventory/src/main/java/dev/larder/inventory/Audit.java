package dev.larder.inventory;

import java.util.List;

/**
 * The result of {@link Inventory#audit}.
 *
 * @param orders how many order records were read
 * @param differences every SKU whose level does not follow from the orders, sorted by SKU
 */
public record Audit(long orders, List<Difference> differences) {

    /** Returns whether there is no difference. */
    public boolean balances() {
        return differences.isEmpty();
    }

    /**
     * A SKU whose books do not balance.
     *
     * @param recorded the level that the inventory sells by
     * @param recomputed the level that follows from the stock put in and the orders
     */
    public record Difference(Level recorded, Level recomputed) {}
}
