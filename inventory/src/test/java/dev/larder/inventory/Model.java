package dev.larder.inventory;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an inventory should answer, worked out the slow and obvious way: levels are summed from the orders. */
final class Model {

    /** Stands for an {@code IllegalArgumentException} or {@code IllegalStateException}. */
    static final String ERROR = "error";

    /** Stands for any end of a hold. */
    static final Instant SOME_TIME = Instant.EPOCH;

    final Map<String, Item> items = new TreeMap<>();
    final Map<String, Order> orders = new TreeMap<>();
    final Map<String, OrderRecord.State> states = new HashMap<>();
    final Map<String, Refund> refunds = new HashMap<>();
    final Map<String, Movement.Adjusted> adjustments = new HashMap<>();
    boolean paused;
    SaleStatus.State scheduled = SaleStatus.State.ON_SALE;

    Object define(Item item) {
        Item known = items.putIfAbsent(item.sku(), item);
        if (known != null && item.limit().isPresent()) {
            if (known.limit().isEmpty() && level(item.sku()).available() != known.quantity()) {
                return ERROR;
            }
            items.put(item.sku(), known.limitPerCustomer(item.limit().getAsLong()));
        }
        return "defined";
    }

    Object place(Order order, OrderRecord.State state) {
        String id = order.id();
        Order known = orders.get(id);
        if (known != null) {
            return known.lines().isEmpty() || known.equals(order) ? outcome(id) : ERROR;
        }
        if (state() != SaleStatus.State.ON_SALE) {
            return new Outcome.NotOnSale(id, state());
        }
        List<String> unknown = order.lines().stream()
                .map(Line::sku)
                .filter(sku -> !items.containsKey(sku))
                .toList();
        if (!unknown.isEmpty()) {
            return new Outcome.UnknownSku(id, unknown);
        }
        List<Line> limited = order.lines().stream()
                .filter(line -> items.get(line.sku()).limit().isPresent())
                .toList();
        if (!limited.isEmpty() && order.customer().isEmpty()) {
            return ERROR;
        }
        List<Shortage> shortages = order.lines().stream()
                .map(line -> new Shortage(
                        line.sku(), line.quantity(), level(line.sku()).available()))
                .filter(line -> line.available() < line.wanted())
                .toList();
        if (!shortages.isEmpty()) {
            return new Outcome.OutOfStock(id, shortages);
        }
        for (Line line : limited) {
            long limit = items.get(line.sku()).limit().getAsLong();
            long taken = orders.values().stream()
                    .filter(other -> other.customer().equals(order.customer()))
                    .mapToLong(other -> units(other, line.sku(), OrderRecord.State.HELD)
                            + units(other, line.sku(), OrderRecord.State.SOLD))
                    .sum();
            if (taken + line.quantity() > limit) {
                return new Outcome.OverLimit(id, line.sku(), limit, taken);
            }
        }
        orders.put(id, order);
        states.put(id, state);
        return outcome(id);
    }

    Outcome settle(String id, OrderRecord.State state) {
        if (state == OrderRecord.State.CANCELLED && orders.putIfAbsent(id, Order.withId(id)) == null) {
            states.put(id, state);
        }
        states.replace(id, OrderRecord.State.HELD, state);
        return outcome(id);
    }

    Object refund(Refund refund) {
        Refund known = refunds.get(refund.id());
        if (known != null) {
            return known.equals(refund) ? new Outcome.Refunded(refund.id()) : ERROR;
        }
        Order order = orders.get(refund.orderId());
        if (order == null) {
            return new Outcome.UnknownOrder(refund.id());
        }
        for (Line line : refund.lines()) {
            long left = units(order, line.sku(), OrderRecord.State.SOLD);
            if (line.quantity() > left) {
                return new Outcome.OverRefund(refund.id(), line.sku(), left);
            }
        }
        refunds.put(refund.id(), refund);
        if (!refund.restock()) {
            refund.lines().forEach(line -> putIn(line.sku(), -line.quantity()));
        }
        return new Outcome.Refunded(refund.id());
    }

    Object adjust(Movement.Adjusted wanted) {
        String id = wanted.id();
        if (adjustments.containsKey(id)) {
            return adjustments.get(id).equals(wanted) ? new Outcome.Adjusted(id) : ERROR;
        }
        if (!items.containsKey(wanted.sku())) {
            return new Outcome.UnknownSku(id, List.of(wanted.sku()));
        }
        long available = level(wanted.sku()).available();
        if (available + wanted.change() < 0) {
            return new Outcome.OutOfStock(id, List.of(new Shortage(wanted.sku(), -wanted.change(), available)));
        }
        adjustments.put(id, wanted);
        putIn(wanted.sku(), wanted.change());
        return new Outcome.Adjusted(id);
    }

    SaleStatus.State state() {
        return paused && scheduled != SaleStatus.State.CLOSED ? SaleStatus.State.PAUSED : scheduled;
    }

    Map<String, Level> levels() {
        return items.keySet().stream().collect(Collectors.toMap(sku -> sku, this::level));
    }

    Books books() {
        Books books = new Books();
        items.values().forEach(books::item);
        orders.values().stream()
                .filter(order -> states.get(order.id()) == OrderRecord.State.SOLD)
                .forEach(books::sale);
        refunds.values().forEach(books::refund);
        adjustments.values().forEach(it -> books.adjustment(it.id(), it.sku(), it.change()));
        return books;
    }

    /** Forgets what reconciling after a flush does not bring back. */
    void keepOnlyBooks() {
        states.values().removeIf(state -> state != OrderRecord.State.SOLD);
        orders.keySet().retainAll(states.keySet());
        paused = false;
        scheduled = SaleStatus.State.ON_SALE;
    }

    private Outcome outcome(String id) {
        if (!states.containsKey(id)) {
            return new Outcome.UnknownOrder(id);
        }
        return switch (states.get(id)) {
            case HELD -> new Outcome.Held(id, SOME_TIME);
            case SOLD -> new Outcome.Sold(id);
            case CANCELLED -> new Outcome.Cancelled(id);
            case EXPIRED -> new Outcome.Expired(id);
        };
    }

    private Level level(String sku) {
        long held = total(sku, OrderRecord.State.HELD);
        long sold = total(sku, OrderRecord.State.SOLD);
        return new Level(sku, items.get(sku).quantity() - held - sold, held, sold);
    }

    private long total(String sku, OrderRecord.State state) {
        return orders.values().stream()
                .mapToLong(order -> units(order, sku, state))
                .sum();
    }

    private long units(Order order, String sku, OrderRecord.State state) {
        Stream<Line> refunded = refunds.values().stream()
                .filter(refund -> refund.orderId().equals(order.id()))
                .flatMap(refund -> refund.lines().stream());
        return states.get(order.id()) == state ? sum(order.lines().stream(), sku) - sum(refunded, sku) : 0;
    }

    private void putIn(String sku, long change) {
        items.compute(sku, (key, item) -> new Item(sku, item.quantity() + change, item.limit()));
    }

    private static long sum(Stream<Line> lines, String sku) {
        return lines.filter(line -> line.sku().equals(sku))
                .mapToLong(Line::quantity)
                .sum();
    }
}
