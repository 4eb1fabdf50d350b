package dev.larder.inventory;

import static dev.larder.inventory.Shop.HOUR;
import static dev.larder.inventory.Shop.MOMENT;
import static dev.larder.inventory.Shop.PATIENT;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.levels;
import static dev.larder.inventory.Shop.outlive;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.core.Redis;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs random sequences of every operation against Redis and the {@link Model}. A failure names its seed and step. */
class ModelTest extends SharedServerTest {

    private static final int SEEDS = Integer.getInteger("model.seeds", 25);
    private static final int STEPS = 250;

    private final Set<String> answersSeen = new HashSet<>();
    private Random random;
    private Model model;

    @Test
    void outcomesAndLevelsAgreeWithTheModel() {
        Redis redis = shop.connect(server.uri(), PATIENT);
        for (int seed = 0; seed < SEEDS; seed++) {
            random = new Random(seed);
            model = new Model();
            sale = Inventory.open(redis, "seed" + seed);
            define(Item.of("a", 30));
            for (int step = 0; step < STEPS; step++) {
                try {
                    step();
                    if (random.nextInt(3) == 0) {
                        assertThat(levels(sale)).isEqualTo(model.levels());
                    }
                } catch (AssertionError | RuntimeException e) {
                    throw new AssertionError("seed " + seed + ", step " + step, e);
                }
            }
            assertBooksBalance(sale);
        }
        assertThat(answersSeen)
                .containsAll(Stream.of(Outcome.class.getPermittedSubclasses())
                        .map(Class::getSimpleName)
                        .toList());
    }

    private void step() {
        String id = "o" + random.nextInt(40);
        switch (random.nextInt(16)) {
            case 0 -> define(randomItem());
            case 1, 2, 3 -> {
                Order order = randomOrder(id);
                agree(() -> sale.deduct(order), model.place(order, OrderRecord.State.SOLD));
            }
            case 4, 5, 6 -> {
                Order order = randomOrder(id);
                agree(() -> sale.reserve(order, HOUR), model.place(order, OrderRecord.State.HELD));
            }
            case 7 -> reserveAndLetLapse(randomOrder(id));
            case 8 -> agree(() -> sale.confirm(id), model.settle(id, OrderRecord.State.SOLD));
            case 9 -> agree(() -> sale.cancel(id), model.settle(id, OrderRecord.State.CANCELLED));
            case 10 -> agree(() -> sale.extend(id, HOUR), model.settle(id, OrderRecord.State.HELD));
            case 11, 12 -> {
                List<Line> lines = model.orders.containsKey(id) && random.nextBoolean()
                        ? model.orders.get(id).lines()
                        : List.of();
                Refund refund = new Refund("o" + random.nextInt(20), id, lines, random.nextBoolean());
                Refund whole = lines.isEmpty() ? refund.line(randomSku(), 1) : refund;
                agree(() -> sale.refund(whole), model.refund(whole));
            }
            case 13 -> {
                Movement.Adjusted it = new Movement.Adjusted(id, randomSku(), random.nextInt(20) - 8);
                agree(() -> sale.adjust(id, it.sku(), it.change()), model.adjust(it));
            }
            case 14 -> {
                Optional<OrderRecord> found = sale.order(id);
                assertThat(found.map(OrderRecord::order).orElse(null)).isEqualTo(model.orders.get(id));
                assertThat(found.map(OrderRecord::state).orElse(null)).isEqualTo(model.states.get(id));
            }
            default -> administer();
        }
    }

    private void administer() {
        switch (random.nextInt(10)) {
            case 0 -> {
                sale.pause();
                model.paused = true;
                assertThat(sale.audit()).isEqualTo(new Audit(model.orders.size(), List.of()));
            }
            case 1 -> schedule(Instant.now().plus(HOUR), null, SaleStatus.State.NOT_OPEN_YET);
            case 2 -> schedule(null, Instant.now().minus(HOUR), SaleStatus.State.CLOSED);
            case 3 ->
                assertThat(sale.reconcile(model.books()))
                        .isEqualTo(new Reconciliation(List.of(), List.of(), List.of(), Map.of()));
            case 4 -> {
                raw.flushAll();
                sale.reconcile(model.books());
                model.keepOnlyBooks();
            }
            default -> {
                sale.resume();
                model.paused = false;
                schedule(null, null, SaleStatus.State.ON_SALE);
            }
        }
        assertThat(sale.status().state()).isEqualTo(model.state());
    }

    private void schedule(Instant opens, Instant closes, SaleStatus.State state) {
        sale.schedule(opens, closes);
        model.scheduled = state;
    }

    private void define(Item item) {
        agree(
                () -> {
                    sale.define(item);
                    return "defined";
                },
                model.define(item));
    }

    private void reserveAndLetLapse(Order order) {
        boolean isNew = !model.orders.containsKey(order.id());
        Object answer = agree(() -> sale.reserve(order, MOMENT), model.place(order, OrderRecord.State.HELD));
        if (isNew && answer instanceof Outcome.Held held) {
            outlive(held);
            model.settle(order.id(), OrderRecord.State.EXPIRED);
        }
    }

    private Object agree(Supplier<Object> call, Object expected) {
        Object answer;
        try {
            answer = call.get();
        } catch (IllegalArgumentException | IllegalStateException e) {
            answer = Model.ERROR;
        }
        assertThat(answer instanceof Outcome.Held held ? new Outcome.Held(held.id(), Model.SOME_TIME) : answer)
                .isEqualTo(expected);
        answersSeen.add(answer.getClass().getSimpleName());
        return answer;
    }

    private Order randomOrder(String id) {
        Order known = model.orders.get(id);
        if (known != null && !known.lines().isEmpty() && random.nextInt(4) > 0) {
            return known;
        }
        Order order =
                random.nextInt(8) == 0 ? Order.withId(id) : Order.withId(id).customer("c" + random.nextInt(3));
        for (int lines = 1 + random.nextInt(3); lines > 0; lines--) {
            order = order.line(randomSku(), 1 + random.nextInt(3));
        }
        return order;
    }

    private Item randomItem() {
        Item item = Item.of(String.valueOf("abcd".charAt(random.nextInt(4))), random.nextInt(25));
        return random.nextBoolean() ? item : item.limitPerCustomer(1 + random.nextInt(6));
    }

    private String randomSku() {
        List<String> defined = List.copyOf(model.items.keySet());
        return random.nextInt(20) == 0 ? "d" : defined.get(random.nextInt(defined.size()));
    }
}
