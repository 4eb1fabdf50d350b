package dev.larder.inventory.internal.sale;

import dev.larder.inventory.IdConflictException;
import dev.larder.inventory.Limits;
import dev.larder.inventory.Line;
import dev.larder.inventory.Outcome;
import dev.larder.inventory.Refund;
import dev.larder.inventory.SaleStatus.State;
import dev.larder.inventory.Shortage;
import dev.larder.inventory.internal.store.Layout;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Turns the answers of orders.lua and amend.lua into outcomes. */
final class Answers {

    private Answers() {}

    static Outcome toOrder(String id, List<Line> lines, byte[] answer) {
        ByteBuffer in = ByteBuffer.wrap(answer);
        return switch (in.get()) {
            case 'S' -> new Outcome.Sold(id);
            case 'O' -> notInStock(id, lines, in);
            case 'H' -> new Outcome.Held(id, Instant.ofEpochMilli(Layout.number(in)));
            case 'C' -> new Outcome.Cancelled(id);
            case 'E' -> new Outcome.Expired(id);
            case 'U' -> new Outcome.UnknownOrder(id);
            case 'L' -> new Outcome.OverLimit(id, lines.get(in.get()).sku(), Layout.number(in), Layout.number(in));
            case 'N' -> new Outcome.NotOnSale(id, state(in.get()));
            case '?' ->
                throw new IllegalArgumentException(
                        "Order \"" + id + "\" has an item with a limit per customer, so it needs a customer");
            default -> throw reused("Order", id, "cart or customer");
        };
    }

    static Outcome toRefund(Refund refund, byte[] answer) {
        ByteBuffer in = ByteBuffer.wrap(answer);
        String id = refund.id();
        return switch (in.get()) {
            case '=' -> new Outcome.Refunded(id);
            case 'U' -> new Outcome.UnknownOrder(id);
            case 'X' -> new Outcome.OverRefund(id, refund.lines().get(in.get()).sku(), Layout.number(in));
            default -> throw reused("Refund", id, "order, lines or restocking");
        };
    }

    static Outcome toAdjustment(String id, String sku, long change, byte[] answer) {
        ByteBuffer in = ByteBuffer.wrap(answer);
        return switch (in.get()) {
            case '=' -> new Outcome.Adjusted(id);
            case 'U' -> new Outcome.UnknownSku(id, List.of(sku));
            case 'O' -> new Outcome.OutOfStock(id, List.of(new Shortage(sku, -change, Layout.number(in))));
            case '>' ->
                throw new IllegalArgumentException("Adjustment \"" + id + "\" would take the stock of \"" + sku
                        + "\" past " + Limits.MAX_STOCK + " units");
            default -> throw reused("Adjustment", id, "SKU or change");
        };
    }

    private static Outcome notInStock(String id, List<Line> lines, ByteBuffer in) {
        List<String> unknown = new ArrayList<>();
        List<Shortage> shortages = new ArrayList<>(lines.size());
        for (Line line : lines) {
            double available = in.getDouble();
            if (Double.isInfinite(available)) {
                unknown.add(line.sku());
            } else if (available < line.quantity()) {
                shortages.add(new Shortage(line.sku(), line.quantity(), (long) available));
            }
        }
        return unknown.isEmpty()
                ? new Outcome.OutOfStock(id, List.copyOf(shortages))
                : new Outcome.UnknownSku(id, List.copyOf(unknown));
    }

    private static State state(byte reason) {
        return switch (reason) {
            case 'c' -> State.CLOSED;
            case 'p' -> State.PAUSED;
            default -> State.NOT_OPEN_YET;
        };
    }

    private static IdConflictException reused(String kind, String id, String contents) {
        return new IdConflictException(
                kind + " id \"" + id + "\" was already used with another " + contents + "; give this one its own id");
    }
}
