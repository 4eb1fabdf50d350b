package dev.larder.inventory;

/**
 * Where the units of a SKU are, at one moment.
 *
 * @param sku what is counted
 * @param available units that can be bought; below zero only if reconciling found the SKU oversold
 * @param held units in holds that have not ended
 * @param sold units sold and not refunded
 */
public record Level(String sku, long available, long held, long sold) {

    /** Returns the stock put in: what was defined, plus adjustments, less refunds that did not restock. */
    public long stocked() {
        return available + held + sold;
    }
}
