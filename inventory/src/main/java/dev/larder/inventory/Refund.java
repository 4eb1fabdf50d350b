package dev.larder.inventory;

import dev.larder.inventory.internal.store.Checks;
import java.util.List;

/**
 * The undoing of part or all of a sale, such as {@code Refund.of("r-17", "o-991").line("phone", 1)}. Immutable.
 *
 * @param id what makes the refund take effect once; it may equal an order's id
 * @param orderId the sale
 * @param lines one for each SKU, sorted by SKU
 * @param restock whether the units become available again; if not, they are written off the stock put in
 */
public record Refund(String id, String orderId, List<Line> lines, boolean restock) {

    /** Checks the {@link Limits}. */
    public Refund {
        Checks.text("refund id", id);
        Checks.text("order id", orderId);
        lines = Checks.cart(lines);
    }

    /** Starts a refund that restocks, which needs at least one {@link #line}. */
    public static Refund of(String id, String orderId) {
        return new Refund(id, orderId, List.of(), true);
    }

    /** Returns this refund with more units. */
    public Refund line(String sku, long quantity) {
        return new Refund(id, orderId, new Line(sku, quantity).addedTo(lines), restock);
    }

    /** Returns this refund for units that cannot be sold again. */
    public Refund withoutRestocking() {
        return new Refund(id, orderId, lines, false);
    }
}
