package dev.larder.verification.drill.check;

import static java.util.stream.Collectors.groupingBy;

import dev.larder.inventory.Item;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Level;
import dev.larder.inventory.Line;
import dev.larder.inventory.Movement;
import dev.larder.inventory.Refund;
import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Op;
import dev.larder.verification.drill.work.Catalogue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares what callers were told about each id with what the inventory made of it. */
final class OrderChecks {

    private static final Set<String> FINAL = Set.of("Sold", "Cancelled", "Expired", "Refunded", "Adjusted");
    private static final Set<Op> STARTERS = Set.of(Op.DEDUCT, Op.DEDUCT_ONE, Op.RESERVE, Op.REFUND, Op.ADJUST);
    private static final Set<List<String>> LIVES = Set.of(
            List.of("Sold"),
            List.of("Held"),
            List.of("Held", "Sold"),
            List.of("Held", "Cancelled"),
            List.of("Held", "Expired"),
            List.of("Refunded"),
            List.of("Adjusted"));

    /** The least and the most that a sum can be, given what callers were told. */
    private static final class Range {
        long least;
        long most;

        void add(long units, boolean certain) {
            least += certain ? units : Math.min(units, 0);
            most += certain ? units : Math.max(units, 0);
        }

        @Override
        public String toString() {
            return least + " to " + most;
        }
    }

    private final Evidence evidence;
    private final Findings findings;

    /** The calls about each id. Those that never learned the id that was made for them are under "". */
    private final Map<String, List<Call>> callsById;

    /** The kinds of each id's movements, named as outcomes are. */
    private final Map<String, List<String>> lives = new HashMap<>();

    OrderChecks(Evidence evidence, Findings findings) {
        this.evidence = evidence;
        this.findings = findings;
        callsById = evidence.calls(Op.Area.ORDER).stream()
                .collect(groupingBy(call ->
                        call.op() == Op.DEDUCT_ONE && call.ok() ? call.results().get(1) : call.subject()));
        evidence.aftermath().journal().stream().map(JournalEntry::movement).forEach(this::file);
    }

    private void file(Movement movement) {
        if (movement instanceof Movement.Sold sold) {
            file(sold.order().id(), "Sold");
        } else if (movement instanceof Movement.Held held) {
            file(held.order().id(), "Held");
        } else if (movement instanceof Movement.Released released) {
            file(released.order().id(), released.expired() ? "Expired" : "Cancelled");
        } else if (movement instanceof Movement.Refunded refunded) {
            file(refunded.refund().id(), "Refunded");
        } else if (movement instanceof Movement.Adjusted adjusted) {
            file(adjusted.id(), "Adjusted");
        }
    }

    private void file(String id, String kind) {
        lives.computeIfAbsent(id, key -> new ArrayList<>()).add(kind);
    }

    /** Goes by the callers alone, so that a journal that is wrong in the same way as the levels cannot hide it. */
    void conservation() {
        Map<String, Range> sold = new HashMap<>();
        Range scarceChange = new Range();
        Catalogue.SKUS.forEach(sku -> sold.put(sku, new Range()));
        callsById.forEach((id, calls) -> {
            boolean certain =
                    calls.stream().map(OrderChecks::answer).anyMatch(Set.of("Sold", "Refunded", "Adjusted")::contains);
            boolean possible = calls.stream().noneMatch(call -> FINAL.contains(answer(call)))
                    && calls.stream().anyMatch(call -> call.ending().leavesDoubt());
            Op op = calls.get(0).op();
            if (op == Op.DEDUCT_ONE) {
                calls.stream()
                        .filter(call -> certain || call.ending().leavesDoubt())
                        .forEach(call -> sold.get(Catalogue.LOOSE).add(1, certain));
            } else if (certain || possible) {
                count(op, id, certain, sold, scarceChange);
            }
        });
        evidence.aftermath().levels().forEach((sku, level) -> {
            Range due = sold.get(sku);
            findings.require(level.sold() <= due.most, () -> "Too much " + sku + " is gone: " + level + ", not " + due);
            findings.require(
                    level.sold() >= due.least, () -> "Too little " + sku + " is gone: " + level + ", not " + due);
            requireStocked(level, scarceChange, "the end");
        });
        for (Call call : evidence.calls(Op.LEVELS)) {
            if (call.ok()) {
                call.results().stream().map(OrderChecks::level).forEach(level -> requireStocked(level, null, call));
            }
        }
    }

    private static void count(Op op, String id, boolean certain, Map<String, Range> sold, Range scarceChange) {
        if (op == Op.ADJUST) {
            scarceChange.add(Catalogue.adjustment(id).change(), certain);
        } else if (op == Op.REFUND) {
            Refund refund = Catalogue.refund(id);
            Line line = refund.lines().get(0);
            sold.get(line.sku()).add(-line.quantity(), certain);
            scarceChange.add(refund.restock() ? 0 : -line.quantity(), certain);
        } else {
            Catalogue.order(id).lines().forEach(line -> sold.get(line.sku()).add(line.quantity(), certain));
        }
    }

    /** The scarce SKU's stock put in is known only at the end, and {@code scarceChange} is null before. */
    private void requireStocked(Level level, Range scarceChange, Object when) {
        Item item = Catalogue.ITEMS.get(Catalogue.SKUS.indexOf(level.sku()));
        Range due = level.sku().equals(Catalogue.SCARCE) ? scarceChange : new Range();
        long change = level.stocked() - item.quantity();
        findings.require(
                level.available() >= 0
                        && level.held() >= 0
                        && level.sold() >= 0
                        && (due == null || (change >= due.least && change <= due.most)),
                () -> "Stock is not conserved: " + level + " at " + when);
    }

    private static Level level(String text) {
        String[] parts = text.split("/", -1);
        return new Level(parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2]), Long.parseLong(parts[3]));
    }

    void once() {
        lives.forEach((id, life) -> {
            findings.require(LIVES.contains(life), () -> id + " took effect more than once: " + life);
            List<Call> calls = callsById.get(id);
            if (calls != null) {
                findings.require(
                        calls.stream().anyMatch(call -> STARTERS.contains(call.op()) && mayHaveActed(call)),
                        () -> id + " took effect, though every caller was told no: " + calls);
            }
        });
        long unclaimed =
                lives.keySet().stream().filter(id -> !callsById.containsKey(id)).count();
        long inDoubt = callsById.getOrDefault("", List.of()).stream()
                .filter(OrderChecks::mayHaveActed)
                .count();
        findings.require(unclaimed <= inDoubt, () -> unclaimed + " sales are nobody's, with " + inDoubt + " in doubt");
    }

    private static boolean mayHaveActed(Call call) {
        return call.ending().leavesDoubt() || isTaken(answer(call));
    }

    void durability() {
        callsById.forEach((id, calls) -> {
            List<String> life = lives.getOrDefault(id, List.of());
            for (Call call : calls) {
                String answer = answer(call);
                if (isTaken(answer)) {
                    // An id that is cancelled before it arrives moves nothing.
                    boolean kept = life.contains(answer) || (answer.equals("Cancelled") && life.isEmpty());
                    findings.require(kept, () -> "An acknowledged change is lost: " + call + "; it has " + life);
                    calls.stream()
                            .filter(later -> later.ok() && later.start() > call.end())
                            .forEach(later -> requireAgreement(call, later));
                }
            }
        });
        for (Call step : evidence.calls(Op.Area.STEP)) {
            if (step.ok()) {
                findings.requireUnless(
                        () -> evidence.mayHaveMetDeposedPrimary(step),
                        step.result().equals(step.argument()),
                        () -> "A step does not follow from those before: " + step);
            }
        }
    }

    /** A refusal waits for no replica, so a deposed primary can give one. It can give nothing else. */
    private void requireAgreement(Call earlier, Call later) {
        String first = answer(earlier);
        String second = answer(later);
        findings.requireUnless(
                () -> !isTaken(second) && evidence.mayHaveMetDeposedPrimary(later),
                FINAL.contains(first) ? second.equals(first) : isTaken(second),
                () -> "An answer is contradicted: " + earlier + ", then " + later);
    }

    private static boolean isTaken(String answer) {
        return FINAL.contains(answer) || answer.equals("Held");
    }

    private static String answer(Call call) {
        return call.ok() ? call.results().get(0) : "";
    }
}
