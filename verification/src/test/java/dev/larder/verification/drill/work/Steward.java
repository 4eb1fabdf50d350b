package dev.larder.verification.drill.work;

import static java.util.stream.Collectors.toMap;

import dev.larder.core.Redis;
import dev.larder.inventory.Books;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.Item;
import dev.larder.inventory.Level;
import dev.larder.inventory.Order;
import dev.larder.verification.drill.history.Op;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Does a shopkeeper's work: takes small inventories from opening to deletion, and now and then audits the big sale.
 * It repeats each step until it is answered, so it knows what every answer must be.
 */
final class Steward implements Consumer<Worker> {

    private static final int SHOPS_PER_AUDIT = 25;
    private static final String SKU = "x";

    private final Redis redis;
    private final Inventory sale;
    private int shops;

    Steward(Redis redis, Inventory sale) {
        this.redis = redis;
        this.sale = sale;
    }

    @Override
    public void accept(Worker worker) {
        if (shops++ % SHOPS_PER_AUDIT == 1) {
            Steps steps = new Steps(worker, sale.name());
            steps.run(Op.PAUSE, sale::pause);
            worker.call(Op.AUDIT, sale.name(), "[]", () -> sale.audit().differences());
            steps.run(Op.RESUME, sale::resume);
        } else {
            runShop(new Steps(worker, "shop" + shops));
        }
    }

    private void runShop(Steps steps) {
        Inventory[] opened = new Inventory[1];
        steps.run(Op.OPEN, () -> opened[0] = Inventory.open(redis, steps.inventory));
        Inventory shop = opened[0];
        if (shop == null) {
            return;
        }
        Order sold = Order.withId("sold").line(SKU, 2);
        Books books = new Books()
                .item(Item.of(SKU, 7))
                .sale(sold)
                .sale(Order.withId("unrecorded").line(SKU, 1));
        steps.run(Op.DEFINE, () -> shop.define(SKU, 5));
        steps.run(Op.SCHEDULE, () -> shop.schedule(Instant.now().plus(Duration.ofDays(1)), null));
        steps.expect(Op.TRY_TO_BUY, "NotOnSale[id=sold, state=NOT_OPEN_YET]", () -> shop.deduct(sold));
        steps.run(Op.SCHEDULE, () -> shop.schedule(null, null));
        steps.expect(Op.TRY_TO_BUY, "Sold[id=sold]", () -> shop.deduct(sold));
        steps.run(Op.DEFINE, () -> shop.define(SKU, 5));
        steps.expect(Op.SCAN, "x/3/0/2", () -> levels(shop));
        steps.run(Op.PAUSE, shop::pause);
        steps.expect(Op.STATUS, "PAUSED", () -> shop.status().state());
        steps.run(Op.RECONCILE, () -> shop.reconcile(books));
        steps.expect(Op.SCAN, "x/4/0/3", () -> levels(shop));
        steps.expect(Op.AUDIT, "[]", () -> shop.audit().differences());
        steps.run(Op.DELETE, shop::delete);
    }

    private static String levels(Inventory shop) {
        return OrderWork.describe(shop.scan().collect(toMap(Level::sku, level -> level)));
    }

    private record Steps(Worker worker, String inventory) {

        void run(Op op, Runnable step) {
            expect(op, "done", () -> {
                step.run();
                return "done";
            });
        }

        void expect(Op op, String result, Supplier<?> step) {
            boolean answered = false;
            while (!answered && worker.awaitTick()) {
                answered = worker.call(op, inventory, result, step).ok();
            }
        }
    }
}
