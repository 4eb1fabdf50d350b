package dev.larder.inventory;

import dev.larder.inventory.internal.store.Checks;
import java.util.OptionalLong;

/**
 * A SKU and its stock, such as {@code Item.of("console", 500).limitPerCustomer(2)}. Immutable.
 *
 * @param sku what is sold
 * @param quantity the units put in, from 0 to {@link Limits#MAX_STOCK}
 * @param limit the most units that one customer may hold and have bought, together
 */
public record Item(String sku, long quantity, OptionalLong limit) {

    /** Checks the {@link Limits}. */
    public Item {
        Checks.text("SKU", sku);
        Checks.number("stock", sku, quantity, 0, Limits.MAX_STOCK);
        limit.ifPresent(units -> Checks.number("limit per customer", sku, units, 1, Limits.MAX_STOCK));
    }

    /** Returns an item with no limit per customer. */
    public static Item of(String sku, long quantity) {
        return new Item(sku, quantity, OptionalLong.empty());
    }

    /** Returns this item with a limit. Units that are cancelled, expire or are refunded no longer count towards it. */
    public Item limitPerCustomer(long units) {
        return new Item(sku, quantity, OptionalLong.of(units));
    }
}
