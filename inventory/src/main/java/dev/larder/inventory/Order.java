package dev.larder.inventory;

import dev.larder.inventory.internal.store.Checks;
import java.util.List;
import java.util.Optional;

/**
 * A cart under an id, such as {@code Order.withId("o-991").customer("c-7").line("phone", 1)}. Immutable.
 *
 * @param id what makes the order take effect once, however often it is sent
 * @param customer who buys, which is needed if a line has a limit per customer
 * @param lines one for each SKU, sorted by SKU; lines given for the same SKU are added up
 */
public record Order(String id, Optional<String> customer, List<Line> lines) {

    /** Checks the {@link Limits}. */
    public Order {
        Checks.text("order id", id);
        customer.ifPresent(name -> Checks.text("customer", name));
        lines = Checks.cart(lines);
    }

    /** Starts an order, which needs at least one {@link #line}. */
    public static Order withId(String id) {
        return new Order(id, Optional.empty(), List.of());
    }

    /** Returns this order for a customer. */
    public Order customer(String name) {
        return new Order(id, Optional.of(name), lines);
    }

    /** Returns this order with more units. */
    public Order line(String sku, long quantity) {
        return new Order(id, customer, new Line(sku, quantity).addedTo(lines));
    }
}
