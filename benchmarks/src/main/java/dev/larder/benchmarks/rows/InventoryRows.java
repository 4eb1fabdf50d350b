package dev.larder.benchmarks.rows;

import static dev.larder.benchmarks.harness.Work.check;

import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Stage;
import dev.larder.benchmarks.harness.Venue;
import dev.larder.benchmarks.harness.Work;
import dev.larder.benchmarks.rows.HandWritten.Client;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.Item;
import dev.larder.inventory.JournalConsumer;
import dev.larder.inventory.Order;
import dev.larder.inventory.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.params.XReadGroupParams;
import redis.clients.jedis.resps.StreamEntry;

/** The inventory, beside the scripts that a shop would write for itself. */
final class InventoryRows {

    private static final String RECORDED = "recorded script";
    private static final String BARE = "bare script";
    private static final int JOURNAL_ENTRIES = 50_000;
    private static final int MANY = 1_000_000;

    private InventoryRows() {}

    static List<Row> headline() {
        return List.of(
                withBare(deduct("deduct", "Deduct, one hot SKU", 64, Demand::hot), Demand::hot)
                        .target(RECORDED, 2)
                        .target(BARE, 1.3),
                deduct("deduct", "Deduct, one hot SKU", 1000, Demand::hot)
                        .onVirtualThreads(true)
                        .target(3),
                withBare(new Row("sold-out", "Deduct when sold out", 64), Demand::soldOut)
                        .larder(stage -> deductions(stage, Demand.soldOut()))
                        .target(2));
    }

    static List<Row> wide() {
        return List.of(
                deduct("deduct", "Deduct, one hot SKU", 1, Demand::hot),
                deduct("cart", "Deduct, 10-line carts", 64, () -> Demand.carts(10)),
                deduct("zipf", "Deduct, 100,000 SKUs, Zipf", 64, () -> Demand.zipf(100_000)),
                afterManyOrders(deduct("many-orders", "Deduct, after 1,000,000 orders", 64, Demand::hot)),
                new Row("replica", "Deduct, waiting for a replica", 64)
                        .at(Venue.REPLICATED)
                        .larder(stage -> deductions(stage, Demand.hot()))
                        .peer("Jedis, " + RECORDED, stage -> HandWritten.replicated(stage, Demand.hot())),
                hold("hold", "Reserve and confirm", 0),
                hold("many-holds", "Reserve and confirm, 1,000,000 holds open", MANY),
                new Row("journal", "Consume the journal, entries", 1)
                        .jobs(JOURNAL_ENTRIES)
                        .larder(InventoryRows::journal)
                        .peer("Jedis, XREADGROUP", InventoryRows::stream));
    }

    private static Row deduct(String name, String title, int threads, Supplier<Demand> demand) {
        return new Row(name, title, threads)
                .larder(stage -> deductions(stage, demand.get()))
                .peer("Jedis, " + RECORDED, stage -> HandWritten.recorded(stage, Client.JEDIS, demand.get()))
                .peer("Lettuce, " + RECORDED, stage -> HandWritten.recorded(stage, Client.LETTUCE, demand.get()));
    }

    private static Row afterManyOrders(Row row) {
        row.contenders().replaceAll((name, contender) -> stage -> Work.repeat(MANY, contender.enter(stage)));
        return row;
    }

    private static Row hold(String name, String title, int leftOpen) {
        return new Row(name, title, 64)
                .larder(stage -> holds(stage, leftOpen))
                .peer("Jedis, " + RECORDED, stage -> HandWritten.holds(stage, Client.JEDIS, leftOpen))
                .peer("Lettuce, " + RECORDED, stage -> HandWritten.holds(stage, Client.LETTUCE, leftOpen));
    }

    private static Row withBare(Row row, Supplier<Demand> demand) {
        return row.peer("Jedis, " + BARE, stage -> HandWritten.bare(stage, Client.JEDIS, demand.get()))
                .peer("Lettuce, " + BARE, stage -> HandWritten.bare(stage, Client.LETTUCE, demand.get()));
    }

    private static Inventory open(Stage stage, Demand demand) {
        Inventory sale = Inventory.open(stage.larder(), "sale");
        sale.defineAll(
                demand.skus().stream().map(sku -> Item.of(sku, demand.stock())).toList());
        return sale;
    }

    private static Order order(Demand demand) {
        Order order = Order.withId(Demand.newOrderId());
        for (String sku : demand.carts().get()) {
            order = order.line(sku, 1);
        }
        return order;
    }

    private static Work deductions(Stage stage, Demand demand) {
        Inventory sale = open(stage, demand);
        Class<?> expected = demand.stock() > 0 ? Outcome.Sold.class : Outcome.OutOfStock.class;
        return () -> check(expected.isInstance(sale.deduct(order(demand))));
    }

    private static Work holds(Stage stage, int leftOpen) {
        Demand demand = Demand.hot();
        Inventory sale = open(stage, demand);
        Callable<String> reserve = () -> {
            Order order = order(demand);
            check(sale.reserve(order, Duration.ofMinutes(15)) instanceof Outcome.Held);
            return order.id();
        };
        Work.repeat(leftOpen, reserve::call);
        return () -> check(sale.confirm(reserve.call()) instanceof Outcome.Sold);
    }

    /** Each job is a new group that reads the same backlog. */
    private static Work journal(Stage stage) {
        Demand demand = Demand.hot();
        Inventory sale = open(stage, demand);
        check(sale.journal().consumer("keeps the backlog", "idle").lag() > 0);
        Work.repeat(JOURNAL_ENTRIES, () -> check(sale.deduct(order(demand)) instanceof Outcome.Sold));
        AtomicInteger groups = new AtomicInteger();
        return () -> {
            JournalConsumer consumer = sale.journal().consumer("ledger " + groups.incrementAndGet(), "only");
            int seen = 0;
            while (seen < JOURNAL_ENTRIES) {
                int polled = consumer.poll(Duration.ofSeconds(1), entries -> {});
                check(polled > 0);
                seen += polled;
            }
        };
    }

    private static Work stream(Stage stage) {
        Work.repeat(JOURNAL_ENTRIES, HandWritten.recorded(stage, Client.JEDIS, Demand.hot()));
        UnifiedJedis jedis = stage.jedis();
        AtomicInteger groups = new AtomicInteger();
        return () -> {
            String group = "ledger " + groups.incrementAndGet();
            jedis.xgroupCreate(HandWritten.JOURNAL, group, new StreamEntryID(), false);
            int seen = 0;
            while (seen < JOURNAL_ENTRIES) {
                List<StreamEntry> entries = jedis.xreadGroup(
                                group,
                                "only",
                                XReadGroupParams.xReadGroupParams().count(500),
                                Map.of(HandWritten.JOURNAL, StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY))
                        .get(0)
                        .getValue();
                StreamEntryID[] ids = entries.stream().map(StreamEntry::getID).toArray(StreamEntryID[]::new);
                check(jedis.xack(HandWritten.JOURNAL, group, ids) == ids.length);
                seen += ids.length;
            }
        };
    }
}
