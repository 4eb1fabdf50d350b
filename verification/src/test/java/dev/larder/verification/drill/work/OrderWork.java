package dev.larder.verification.drill.work;

import static java.util.stream.Collectors.joining;

import dev.larder.inventory.Inventory;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Level;
import dev.larder.inventory.Movement;
import dev.larder.inventory.Order;
import dev.larder.inventory.OrderRecord;
import dev.larder.inventory.Outcome;
import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Delivery;
import dev.larder.verification.drill.history.Op;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A sale from the {@link Catalogue}. Callers in all processes pick among the latest ids, so they race for them. */
public final class OrderWork {

    private static final int RECENT = 24;

    private final Board board;
    private final ReentrantLock polling = new ReentrantLock();

    /** Hands the next page of the journal to a handler, and returns its size. */
    public interface Ledger {
        int poll(Consumer<List<JournalEntry>> handler);
    }

    public OrderWork(Board board) {
        this.board = board;
    }

    /** What any stock keeper can do. */
    public List<Move> basics(
            Function<Order, Outcome> deduct,
            Function<String, Outcome> deductOne,
            Supplier<Map<String, Level>> levels,
            Ledger ledger) {
        return List.of(
                ask(8, Op.DEDUCT, worker -> "o" + 2 * newOrRepeated(worker), (worker, id) -> {
                    return deduct.apply(Catalogue.order(id));
                }),
                new Move(
                        4,
                        worker -> worker.call(Op.DEDUCT_ONE, "", "", () -> describe(deductOne.apply(Catalogue.LOOSE)))),
                new Move(2, worker -> worker.call(Op.LEVELS, "", "", () -> describe(levels.get()))),
                new Move(2, worker -> pollUnlessBusy(worker, ledger)));
    }

    List<Move> rest(Inventory sale) {
        return List.of(
                ask(6, Op.RESERVE, worker -> "o" + (2 * newOrRepeated(worker) + 1), (worker, id) -> {
                    return sale.reserve(Catalogue.order(id), hold(worker));
                }),
                ask(6, Op.CONFIRM, this::recentHold, (worker, id) -> sale.confirm(id)),
                ask(2, Op.CANCEL, worker -> "o" + (recentOrder(worker) + 4), (worker, id) -> sale.cancel(id)),
                ask(2, Op.EXTEND, this::recentHold, (worker, id) -> sale.extend(id, hold(worker))),
                ask(2, Op.LOOK_UP, worker -> "o" + recentOrder(worker), (worker, id) -> {
                    return sale.order(id).map(OrderWork::asOutcome).orElse(new Outcome.UnknownOrder(id));
                }),
                ask(3, Op.REFUND, this::recentRefund, (worker, id) -> sale.refund(Catalogue.refund(id))),
                ask(2, Op.ADJUST, this::newOrRepeatedAdjustment, (worker, id) -> {
                    Movement.Adjusted adjustment = Catalogue.adjustment(id);
                    return sale.adjust(id, adjustment.sku(), adjustment.change());
                }));
    }

    private static Move ask(int weight, Op op, Function<Worker, String> ids, BiFunction<Worker, String, Outcome> send) {
        return new Move(weight, worker -> {
            String id = ids.apply(worker);
            worker.call(op, id, "", () -> describe(send.apply(worker, id)));
        });
    }

    private void pollUnlessBusy(Worker worker, Ledger ledger) {
        if (polling.tryLock()) {
            try {
                poll(worker, ledger);
            } finally {
                polling.unlock();
            }
        }
    }

    public static Call poll(Worker worker, Ledger ledger) {
        return worker.call(
                Op.POLL,
                "",
                "",
                () -> ledger.poll(entries -> {
                    String page = entries.stream()
                            .map(entry -> Delivery.of(entry).toString())
                            .collect(joining(","));
                    worker.note(Op.DELIVERY, "", System.nanoTime(), page);
                }));
    }

    private long newOrRepeated(Worker worker) {
        return worker.random().nextInt(4) == 0 ? recent(worker, board.lastOrder()) : board.newOrder();
    }

    private String newOrRepeatedAdjustment(Worker worker) {
        return "a" + (worker.random().nextInt(4) == 0 ? recent(worker, board.lastAdjustment()) : board.newAdjustment());
    }

    private long recentOrder(Worker worker) {
        return 2 * recent(worker, board.lastOrder()) + worker.random().nextInt(2);
    }

    private String recentHold(Worker worker) {
        return "o" + (recentOrder(worker) | 1);
    }

    private String recentRefund(Worker worker) {
        return "r" + (2 * recentOrder(worker) + worker.random().nextInt(2));
    }

    private static long recent(Worker worker, long last) {
        return Math.max(0, last - worker.random().nextInt(RECENT));
    }

    private static Duration hold(Worker worker) {
        return Duration.ofMillis(worker.random().nextLong(20, 600));
    }

    private static Outcome asOutcome(OrderRecord record) {
        String id = record.order().id();
        return switch (record.state()) {
            case HELD -> new Outcome.Held(id, record.expiresAt().orElseThrow());
            case SOLD -> new Outcome.Sold(id);
            case CANCELLED -> new Outcome.Cancelled(id);
            case EXPIRED -> new Outcome.Expired(id);
        };
    }

    private static String describe(Outcome outcome) {
        return outcome.getClass().getSimpleName() + "," + outcome.id();
    }

    static String describe(Map<String, Level> levels) {
        return levels.values().stream()
                .map(level -> level.sku() + "/" + level.available() + "/" + level.held() + "/" + level.sold())
                .collect(joining(","));
    }
}
