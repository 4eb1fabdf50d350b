package dev.larder.verification.drill.check;

import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Level;
import dev.larder.inventory.Movement;
import dev.larder.inventory.Order;
import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Delivery;
import dev.larder.verification.drill.history.Op;
import dev.larder.verification.drill.work.Catalogue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Replays the journal. */
record JournalChecks(Evidence evidence, Findings findings) {

    void replay() {
        Map<String, Level> levels = new HashMap<>();
        long number = 0;
        for (JournalEntry entry : journal()) {
            findings.require(entry.number() == ++number, () -> "An entry is out of place: " + entry);
            entry.movement().applyTo(levels);
        }
        Map<String, Level> actual = evidence.aftermath().levels();
        findings.require(levels.equals(actual), () -> "The journal replays to " + levels + ", not to " + actual);
    }

    /** Replays the share of each order and each customer too, and looks at them after every movement. */
    void limits() {
        Map<String, Level> levels = new HashMap<>();
        Map<String, Map<String, Level>> shares = new HashMap<>();
        for (JournalEntry entry : journal()) {
            entry.movement().applyTo(levels);
            findings.require(
                    levels.values().stream().allMatch(level -> level.available() >= 0), () -> "Oversold by " + entry);
            Order order = orderOf(entry.movement());
            if (order != null && order.customer().isPresent()) {
                Map<String, Level> ofOrder = shares.computeIfAbsent(order.id(), id -> new HashMap<>());
                Map<String, Level> ofCustomer =
                        shares.computeIfAbsent(order.customer().get(), id -> new HashMap<>());
                entry.movement().applyTo(ofOrder);
                entry.movement().applyTo(ofCustomer);
                findings.require(
                        ofOrder.values().stream().allMatch(level -> level.sold() >= 0),
                        () -> "More is refunded than was sold by " + entry);
                Level limited = ofCustomer.get(Catalogue.LIMITED);
                findings.require(
                        limited == null || limited.held() + limited.sold() <= Catalogue.LIMIT,
                        () -> "A customer passes the limit by " + entry);
            }
        }
    }

    private static Order orderOf(Movement movement) {
        if (movement instanceof Movement.Refunded refunded) {
            return Catalogue.order(refunded.refund().orderId());
        }
        if (movement instanceof Movement.Released released) {
            return released.order();
        }
        if (movement instanceof Movement.Held held) {
            return held.order();
        }
        return movement instanceof Movement.Sold sold ? sold.order() : null;
    }

    void ledger() {
        List<JournalEntry> journal = journal();
        long reached = 0;
        for (Call page : evidence.calls(Op.DELIVERY)) {
            for (String text : page.results()) {
                Delivery delivery = Delivery.parse(text);
                long number = delivery.number();
                findings.require(
                        number <= journal.size() && delivery.equals(Delivery.of(journal.get((int) number - 1))),
                        () -> page.caller().name() + " was given " + delivery + ", which the journal does not have");
                findings.require(number <= reached + 1, () -> "The ledger skipped to " + delivery + " in " + page);
                reached = Math.max(reached, number);
            }
        }
        long last = reached;
        findings.require(last >= journal.size(), () -> "The ledger got " + last + " of " + journal.size() + " entries");
    }

    private List<JournalEntry> journal() {
        return evidence.aftermath().journal();
    }
}
