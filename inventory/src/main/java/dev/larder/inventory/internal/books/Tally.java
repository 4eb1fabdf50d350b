package dev.larder.inventory.internal.books;

import dev.larder.inventory.Level;
import dev.larder.inventory.Line;
import dev.larder.inventory.Movement;
import dev.larder.inventory.OrderRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The units that a set of orders holds and has bought, by SKU. */
final class Tally {

    /** Only held and sold mean anything here. */
    private final Map<String, Level> levels = new HashMap<>();

    void add(OrderRecord record) {
        switch (record.state()) {
            case HELD -> add(new Movement.Held(record.order()));
            case SOLD -> {
                add(new Movement.Sold(record.order(), false));
                subtractSold(record.refunded());
            }
            case CANCELLED, EXPIRED -> {}
        }
    }

    void add(Movement movement) {
        movement.applyTo(levels);
    }

    Set<String> skus() {
        return levels.keySet();
    }

    long held(String sku) {
        Level level = levels.get(sku);
        return level == null ? 0 : level.held();
    }

    long sold(String sku) {
        Level level = levels.get(sku);
        return level == null ? 0 : level.sold();
    }

    private void subtractSold(List<Line> lines) {
        for (Line line : lines) {
            levels.put(line.sku(), new Level(line.sku(), 0, held(line.sku()), sold(line.sku()) - line.quantity()));
        }
    }
}
