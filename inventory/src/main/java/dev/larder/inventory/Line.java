package dev.larder.inventory;

import dev.larder.inventory.internal.store.Checks;
import java.util.ArrayList;
import java.util.List;

/**
 * Some units of one SKU, in an order or a refund.
 *
 * @param sku what is bought
 * @param quantity from 1 to {@link Limits#MAX_QUANTITY}
 */
public record Line(String sku, long quantity) {

    /** Checks the {@link Limits}. */
    public Line {
        Checks.text("SKU", sku);
        Checks.number("quantity", sku, quantity, 1, Limits.MAX_QUANTITY);
    }

    List<Line> addedTo(List<Line> lines) {
        List<Line> more = new ArrayList<>(lines);
        more.add(this);
        return more;
    }
}
