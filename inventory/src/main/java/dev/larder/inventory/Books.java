package dev.larder.inventory;

import dev.larder.inventory.internal.store.Checks;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The shop's own records of an inventory, from its first day, for {@link Inventory#reconcile}. Adding the same thing
 * twice is harmless; adding two different things under one id or SKU throws {@code IllegalArgumentException}. Not
 * thread-safe.
 */
public final class Books {

    private final Map<String, Item> items = new LinkedHashMap<>();
    private final Map<String, Order> sales = new LinkedHashMap<>();
    private final Map<String, Refund> refunds = new LinkedHashMap<>();
    private final Map<String, Movement.Adjusted> adjustments = new LinkedHashMap<>();

    /** Starts empty books. */
    public Books() {}

    /** Adds a SKU. Its quantity is all the stock put in so far, as {@link Level#stocked} counts it. */
    public Books item(Item item) {
        return add(items, item.sku(), item);
    }

    /** Adds an order that was sold, as it was before any refund. */
    public Books sale(Order order) {
        Checks.notEmpty(order.id(), order.lines());
        return add(sales, order.id(), order);
    }

    /** Adds a refund of one of the sales. */
    public Books refund(Refund refund) {
        Checks.notEmpty(refund.id(), refund.lines());
        return add(refunds, refund.id(), refund);
    }

    /** Adds an adjustment that an item's quantity already includes, so that sending it again has no effect. */
    public Books adjustment(String id, String sku, long change) {
        Checks.text("adjustment id", id);
        return add(adjustments, id, new Movement.Adjusted(id, Checks.text("SKU", sku), Checks.change(sku, change)));
    }

    /** Returns a view of the items. */
    public Collection<Item> items() {
        return Collections.unmodifiableCollection(items.values());
    }

    /** Returns a view of the sales. */
    public Collection<Order> sales() {
        return Collections.unmodifiableCollection(sales.values());
    }

    /** Returns a view of the refunds. */
    public Collection<Refund> refunds() {
        return Collections.unmodifiableCollection(refunds.values());
    }

    /** Returns a view of the adjustments. */
    public Collection<Movement.Adjusted> adjustments() {
        return Collections.unmodifiableCollection(adjustments.values());
    }

    private <T> Books add(Map<String, T> entries, String key, T entry) {
        T earlier = entries.putIfAbsent(key, entry);
        if (earlier != null && !earlier.equals(entry)) {
            throw new IllegalArgumentException("The books have both " + earlier + " and " + entry);
        }
        return this;
    }
}
