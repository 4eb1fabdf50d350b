package dev.larder.inventory.internal.books;

import dev.larder.inventory.Books;
import dev.larder.inventory.Item;
import dev.larder.inventory.Line;
import dev.larder.inventory.Order;
import dev.larder.inventory.OrderRecord;
import dev.larder.inventory.Reconciliation;
import dev.larder.inventory.Refund;
import dev.larder.inventory.internal.books.Reader.Seen;
import dev.larder.inventory.internal.link.Arguments;
import dev.larder.inventory.internal.link.Calls;
import dev.larder.inventory.internal.store.Allowance;
import dev.larder.inventory.internal.store.Layout;
import dev.larder.inventory.internal.store.Pages;
import dev.larder.inventory.internal.store.Records;
import dev.larder.inventory.internal.store.Scripts;
import dev.larder.inventory.internal.store.StoredItem;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One reconciliation: halts the inventory, reads it, writes what the {@link Merger} makes of it, and ends the halt.
 * Every step writes absolute values, so one that is repeated, or a whole run after a failed one, does no harm.
 */
public final class Reconciler {

    private final Calls calls;
    private final Reader reader;
    private final Books books;

    private final Map<String, OrderRecord> orders = new HashMap<>();
    private final Map<String, Refund> refunds = new HashMap<>();
    private final Map<Allowance, Long> allowances = new HashMap<>();

    /** A field of the records hash and its new value, which is empty to delete it. */
    private record Put(Map.Entry<byte[], byte[]> entry, int lines) {
        Put(byte[] field, byte[] value, int lines) {
            this(Map.entry(field, value), lines);
        }
    }

    public Reconciler(Calls calls, Reader reader, Books books) {
        this.calls = calls;
        this.reader = reader;
        this.books = books;
    }

    public Reconciliation reconcile() {
        // What can be checked is checked first, so that a slip does not halt a running sale.
        requireSalesOfRefunds();
        requireItems(
                books.sales().stream().flatMap(sale -> sale.lines().stream().map(Line::sku)));
        readItems();

        byte[] token =
                (byte[]) calls.write(Scripts.RECONCILE, Arguments.of("begin")).get(0);
        reader.records()
                .forEach(seen -> read(seen.value().getKey(), seen.value().getValue()));
        Merger merged = new Merger(books, readItems(), orders, refunds);
        cancel(token, merged.cancelledHolds());
        // Items go before records: they stop counting the pruned sales that the records bring back.
        writeItems(token, merged.items());
        writeRecords(token, puts(merged));
        calls.write(Scripts.RECONCILE, step("end", token));
        return merged.report();
    }

    private void requireSalesOfRefunds() {
        Set<String> sales = books.sales().stream().map(Order::id).collect(Collectors.toSet());
        for (Refund refund : books.refunds()) {
            if (!sales.contains(refund.orderId())) {
                throw new IllegalArgumentException(
                        "The books have refund \"" + refund.id() + "\" but not its sale, \"" + refund.orderId() + "\"");
            }
        }
    }

    private void requireItems(Stream<String> skus) {
        Set<String> listed = books.items().stream().map(Item::sku).collect(Collectors.toSet());
        List<String> missing =
                skus.filter(sku -> !listed.contains(sku)).distinct().limit(10).toList();
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException("The books need an item for every SKU, and have none for " + missing);
        }
    }

    private List<StoredItem> readItems() {
        List<StoredItem> items = reader.items().map(Seen::value).toList();
        requireItems(items.stream().map(item -> item.level().sku()));
        return items;
    }

    private void read(byte[] field, byte[] value) {
        String id = Layout.idOf(field);
        switch (field[0]) {
            case Layout.ORDER -> orders.put(id, Records.order(id, ByteBuffer.wrap(value)));
            case Layout.REFUND -> refunds.put(id, Records.refund(id, value));
            case Layout.ALLOWANCE -> allowances.put(Allowance.decode(field), 0L);
            default -> {}
        }
    }

    private List<Put> puts(Merger merged) {
        List<Put> puts = new ArrayList<>();
        for (OrderRecord sale : merged.salesToWrite()) {
            Order order = sale.order();
            byte[] value = Records.sale(order, Merger.bySku(sale.refunded()));
            puts.add(new Put(
                    Layout.field(Layout.ORDER, order.id()), value, order.lines().size()));
        }
        for (Refund refund : books.refunds()) {
            byte[] value = Records.amendment(Records.kind(refund), Records.body(refund));
            puts.add(new Put(
                    Layout.field(Layout.REFUND, refund.id()),
                    value,
                    refund.lines().size()));
        }
        books.adjustments().forEach(adjustment -> {
            byte[] value = Records.amendment(Records.ADJUSTED, Layout.body(adjustment.sku(), adjustment.change()));
            puts.add(new Put(Layout.field(Layout.ADJUSTMENT, adjustment.id()), value, 1));
        });
        allowances.putAll(merged.allowances());
        allowances.forEach((allowance, used) ->
                puts.add(new Put(allowance.field(), used > 0 ? Layout.numbers(used.doubleValue()) : new byte[0], 1)));
        return puts;
    }

    private void cancel(byte[] token, List<Order> holds) {
        for (List<Order> page : Pages.of(holds, hold -> hold.lines().size())) {
            List<byte[]> fields = page.stream()
                    .map(hold -> Layout.field(Layout.ORDER, hold.id()))
                    .toList();
            calls.write(Scripts.RECONCILE, step("cancel", token).withRecords(fields));
        }
    }

    private void writeItems(byte[] token, List<StoredItem> items) {
        for (List<StoredItem> page : Pages.of(items)) {
            Arguments arguments = step("items", token)
                    .withSkus(page.stream().map(item -> item.level().sku()).toList())
                    .plus(page.stream().map(StoredItem::encode).toList());
            calls.write(Scripts.RECONCILE, arguments);
        }
    }

    private void writeRecords(byte[] token, List<Put> puts) {
        for (List<Put> page : Pages.of(puts, Put::lines)) {
            Arguments arguments = step("records", token)
                    .withRecords(page.stream().map(put -> put.entry().getKey()).toList())
                    .plus(page.stream().map(put -> put.entry().getValue()).toList());
            calls.write(Scripts.RECONCILE, arguments);
        }
    }

    private static Arguments step(String name, byte[] token) {
        return Arguments.of(name).plus(List.of(token));
    }
}
