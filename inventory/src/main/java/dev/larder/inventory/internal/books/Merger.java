package dev.larder.inventory.internal.books;

import dev.larder.inventory.Books;
import dev.larder.inventory.Item;
import dev.larder.inventory.Line;
import dev.larder.inventory.Movement;
import dev.larder.inventory.Order;
import dev.larder.inventory.OrderRecord;
import dev.larder.inventory.OrderRecord.State;
import dev.larder.inventory.Reconciliation;
import dev.larder.inventory.Refund;
import dev.larder.inventory.internal.store.Allowance;
import dev.larder.inventory.internal.store.StoredItem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Works out what an inventory should hold, from the shop's books and what Redis still has. Does no I/O.
 *
 * <p>Each side may know of sales that the other does not: Redis has lost some, and may have made others since. Both
 * were acknowledged to buyers, so the result has them all.
 */
final class Merger {

    private final Books books;
    private final Map<String, Item> items = new LinkedHashMap<>();
    private final Map<String, OrderRecord> orders;
    private final Set<String> rewritten = new HashSet<>();
    private final List<String> restored = new ArrayList<>();
    private final List<Order> cancelled = new ArrayList<>();
    private final Tally tally = new Tally();

    /** Takes over {@code orders}, which are Redis's by id. */
    Merger(Books books, List<StoredItem> stored, Map<String, OrderRecord> orders, Map<String, Refund> refunds) {
        this.books = books;
        this.orders = orders;
        books.items().forEach(item -> items.put(item.sku(), item));
        requirePrunedSales(stored);
        books.sales().forEach(this::restore);
        Map<String, Refund> allRefunds = new HashMap<>(refunds);
        books.refunds().forEach(refund -> allRefunds.put(refund.id(), refund));
        applyRefunds(allRefunds.values());
        writeOffUnlisted(refunds.values());
        orders.values().forEach(tally::add);
        cancelHoldsOfSoldUnits();
    }

    List<StoredItem> items() {
        return items.values().stream()
                .map(item -> StoredItem.of(item, tally.held(item.sku()), tally.sold(item.sku())))
                .toList();
    }

    List<Order> cancelledHolds() {
        return cancelled;
    }

    /** Returns the sales whose records in Redis are missing or differ. */
    List<OrderRecord> salesToWrite() {
        return orders.values().stream()
                .filter(record -> rewritten.contains(record.order().id()))
                .toList();
    }

    Map<Allowance, Long> allowances() {
        Map<Allowance, Long> used = new HashMap<>();
        for (OrderRecord record : orders.values()) {
            Tally own = new Tally();
            own.add(record);
            for (String sku : own.skus()) {
                Item item = items.get(sku);
                if (item != null && item.limit().isPresent()) {
                    Allowance allowance =
                            new Allowance(sku, record.order().customer().orElse(""));
                    used.merge(allowance, own.held(sku) + own.sold(sku), Long::sum);
                }
            }
        }
        return used;
    }

    Reconciliation report() {
        Set<Order> listed = new HashSet<>(books.sales());
        List<Order> unlisted = orders.values().stream()
                .filter(record -> record.state() == State.SOLD && !listed.contains(record.order()))
                .map(OrderRecord::order)
                .sorted(Comparator.comparing(Order::id))
                .toList();
        Map<String, Long> oversold = new TreeMap<>();
        items.keySet().stream().filter(sku -> available(sku) < 0).forEach(sku -> oversold.put(sku, -available(sku)));
        return new Reconciliation(
                List.copyOf(restored),
                unlisted,
                cancelled.stream().map(Order::id).toList(),
                Collections.unmodifiableMap(oversold));
    }

    static Map<String, Long> bySku(List<Line> lines) {
        Map<String, Long> units = new HashMap<>();
        lines.forEach(line -> units.merge(line.sku(), line.quantity(), Long::sum));
        return units;
    }

    /** Books that left out old sales would put their units back on sale. */
    private void requirePrunedSales(List<StoredItem> stored) {
        Tally unrecorded = new Tally();
        books.sales().stream()
                .filter(sale -> !orders.containsKey(sale.id()))
                .forEach(sale -> unrecorded.add(new Movement.Sold(sale, false)));
        for (StoredItem item : stored) {
            String sku = item.level().sku();
            if (unrecorded.sold(sku) < item.pruned()) {
                throw new IllegalArgumentException("The books lack old sales of \"" + sku + "\": Redis has pruned the"
                        + " records of " + item.pruned() + " sold units, and the books account for "
                        + unrecorded.sold(sku) + ". Give every sale since the inventory began.");
            }
        }
    }

    private void restore(Order sale) {
        OrderRecord known = orders.get(sale.id());
        if (known == null || known.state() != State.SOLD || !known.order().equals(sale)) {
            rewrite(sale, List.of());
            restored.add(sale.id());
        }
    }

    /** A record may include refunds whose own records are pruned, so its figure is never lowered. */
    private void applyRefunds(Collection<Refund> refunds) {
        Map<String, List<Line>> byOrder = new HashMap<>();
        refunds.forEach(refund -> byOrder.computeIfAbsent(refund.orderId(), id -> new ArrayList<>())
                .addAll(refund.lines()));
        byOrder.forEach((id, lines) -> {
            OrderRecord sale = orders.get(id);
            if (sale != null && sale.state() == State.SOLD) {
                Map<String, Long> units = bySku(lines);
                sale.refunded().forEach(line -> units.merge(line.sku(), line.quantity(), Math::max));
                List<Line> refunded = sale.order().lines().stream()
                        .filter(line -> units.containsKey(line.sku()))
                        .map(line ->
                                new Line(line.sku(), Math.min(line.quantity(), units.getOrDefault(line.sku(), 0L))))
                        .toList();
                if (!refunded.equals(sale.refunded())) {
                    rewrite(sale.order(), refunded);
                }
            }
        });
    }

    /** The books' stock still includes units whose write-off they have not heard of, and those must not be sold. */
    private void writeOffUnlisted(Collection<Refund> stored) {
        Set<String> listed = books.refunds().stream().map(Refund::id).collect(Collectors.toSet());
        stored.stream()
                .filter(refund -> !refund.restock() && !listed.contains(refund.id()))
                .flatMap(refund -> refund.lines().stream())
                .forEach(line -> items.computeIfPresent(
                        line.sku(),
                        (sku, item) -> new Item(sku, Math.max(0, item.quantity() - line.quantity()), item.limit())));
    }

    private void rewrite(Order sale, List<Line> refunded) {
        orders.put(sale.id(), new OrderRecord(sale, State.SOLD, Instant.EPOCH, Optional.empty(), refunded));
        rewritten.add(sale.id());
    }

    /** Newest first, until no hold could be confirmed into an oversale. */
    private void cancelHoldsOfSoldUnits() {
        List<Order> holds = orders.values().stream()
                .filter(record -> record.state() == State.HELD)
                .sorted(Comparator.comparing(OrderRecord::since).reversed())
                .map(OrderRecord::order)
                .toList();
        for (Order hold : holds) {
            if (hold.lines().stream().anyMatch(line -> available(line.sku()) < 0)) {
                tally.add(new Movement.Released(hold, false));
                orders.remove(hold.id());
                cancelled.add(hold);
            }
        }
    }

    private long available(String sku) {
        Item item = items.get(sku);
        return (item == null ? 0 : item.quantity()) - tally.held(sku) - tally.sold(sku);
    }
}
