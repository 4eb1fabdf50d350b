package dev.larder.inventory;

import java.util.List;
import java.util.Map;

/** One change to an inventory, as its {@link Journal} has it. */
public sealed interface Movement {

    /** Changes {@code levels}, by SKU, as this movement did. Applying a whole journal gives the inventory's levels. */
    void applyTo(Map<String, Level> levels);

    /**
     * A SKU was created.
     *
     * @param item its first stock and limit
     */
    record Defined(Item item) implements Movement {
        @Override
        public void applyTo(Map<String, Level> levels) {
            add(levels, item.sku(), item.quantity(), 0, 0);
        }
    }

    /**
     * A SKU was given another limit per customer.
     *
     * @param sku which
     * @param limit the new limit
     */
    record Limited(String sku, long limit) implements Movement {
        @Override
        public void applyTo(Map<String, Level> levels) {}
    }

    /**
     * Stock was put in or taken out.
     *
     * @param id the adjustment
     * @param sku of what
     * @param change units added, or taken if negative
     */
    record Adjusted(String id, String sku, long change) implements Movement {
        @Override
        public void applyTo(Map<String, Level> levels) {
            add(levels, sku, change, 0, 0);
        }
    }

    /**
     * An order's units were set aside.
     *
     * @param order the order
     */
    record Held(Order order) implements Movement {
        @Override
        public void applyTo(Map<String, Level> levels) {
            move(levels, order.lines(), -1, 1, 0);
        }
    }

    /**
     * An order was sold.
     *
     * @param order the order
     * @param wasHeld whether by {@code confirm}; if not, by {@code deduct}
     */
    record Sold(Order order, boolean wasHeld) implements Movement {
        @Override
        public void applyTo(Map<String, Level> levels) {
            move(levels, order.lines(), wasHeld ? 0 : -1, wasHeld ? -1 : 0, 1);
        }
    }

    /**
     * A hold's units returned to stock.
     *
     * @param order the order
     * @param expired whether it ran out; if not, it was cancelled
     */
    record Released(Order order, boolean expired) implements Movement {
        @Override
        public void applyTo(Map<String, Level> levels) {
            move(levels, order.lines(), 1, -1, 0);
        }
    }

    /**
     * Sold units were refunded.
     *
     * @param refund the refund
     */
    record Refunded(Refund refund) implements Movement {
        @Override
        public void applyTo(Map<String, Level> levels) {
            move(levels, refund.lines(), refund.restock() ? 1 : 0, 0, -1);
        }
    }

    /**
     * Reconciling set a SKU's level, whatever came before. The sales that it restored are not in the journal again.
     *
     * @param level the new level
     */
    record Reconciled(Level level) implements Movement {
        @Override
        public void applyTo(Map<String, Level> levels) {
            levels.put(level.sku(), level);
        }
    }

    private static void move(Map<String, Level> levels, List<Line> lines, int available, int held, int sold) {
        for (Line line : lines) {
            add(levels, line.sku(), available * line.quantity(), held * line.quantity(), sold * line.quantity());
        }
    }

    private static void add(Map<String, Level> levels, String sku, long available, long held, long sold) {
        Level was = levels.getOrDefault(sku, new Level(sku, 0, 0, 0));
        levels.put(sku, new Level(sku, was.available() + available, was.held() + held, was.sold() + sold));
    }
}
