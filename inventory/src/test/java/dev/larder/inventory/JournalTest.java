package dev.larder.inventory;

import static dev.larder.inventory.Shop.HOUR;
import static dev.larder.inventory.Shop.MOMENT;
import static dev.larder.inventory.Shop.PATIENT;
import static dev.larder.inventory.Shop.movements;
import static dev.larder.inventory.Shop.order;
import static dev.larder.inventory.Shop.outlive;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testkit.FaultProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JournalTest extends SharedServerTest {

    @Test
    void everyMovementIsThereInOrderAndNothingElse() {
        Item item = Item.of("phone", 10).limitPerCustomer(5);
        List<Order> orders = Stream.of("sold", "paid", "dropped", "lapsed")
                .map(id -> order(id, "phone", 1).customer("c"))
                .toList();
        Refund refund = Refund.of("r", "sold").line("phone", 1).withoutRestocking();
        sale.define(item);
        sale.define(item.limitPerCustomer(6));
        sale.deduct(orders.get(0));
        sale.deduct(orders.get(0));
        sale.deduct(order("refused", "phone", 99).customer("c"));
        sale.cancel("unseen");
        sale.reserve(orders.get(1), HOUR);
        sale.confirm("paid");
        sale.reserve(orders.get(2), HOUR);
        sale.cancel("dropped");
        outlive(sale.reserve(orders.get(3), MOMENT));
        sale.refund(refund);
        sale.adjust("w", "phone", -2);

        assertThat(movements(sale))
                .containsExactly(
                        new Movement.Defined(item),
                        new Movement.Limited("phone", 6),
                        new Movement.Sold(orders.get(0), false),
                        new Movement.Held(orders.get(1)),
                        new Movement.Sold(orders.get(1), true),
                        new Movement.Held(orders.get(2)),
                        new Movement.Released(orders.get(2), false),
                        new Movement.Held(orders.get(3)),
                        new Movement.Released(orders.get(3), true),
                        new Movement.Refunded(refund),
                        new Movement.Adjusted("w", "phone", -2));
        assertThat(sale.journal().entries().map(JournalEntry::number))
                .containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L, 11L);
    }

    @Test
    void eachGroupGetsEverythingAndReportsItsLag() {
        JournalConsumer ledger = sale.journal().consumer("ledger", "one");
        assertThat(ledger.lag()).isZero();
        sale.define("phone", 1000);
        IntStream.range(0, 600).forEach(i -> sale.deduct("phone", 1));
        sale.cancel("not a movement");
        assertThat(ledger.lag()).isEqualTo(601);

        List<JournalEntry> got = new ArrayList<>();
        while (ledger.poll(Duration.ZERO, got::addAll) > 0) {
            assertThat(ledger.lag()).isEqualTo(601 - got.size());
        }

        assertThat(got).isEqualTo(sale.journal().entries().toList()).hasSize(601);
        assertThat(got).extracting(JournalEntry::id).doesNotHaveDuplicates();
        assertThat(sale.journal().consumer("mail", "one").lag()).isEqualTo(601);
    }

    @Test
    void pageComesAgainUnderTheSameIdsIfTheHandlerFails() {
        sale.define("phone", 10);
        JournalConsumer ledger = sale.journal().consumer("ledger", "one");
        List<JournalEntry> first = failOnce(ledger);
        sale.deduct("phone", 1);

        List<JournalEntry> second = new ArrayList<>();
        ledger.poll(Duration.ZERO, second::addAll);

        assertThat(second).isEqualTo(first).hasSize(1);
        assertThat(ledger.lag()).isEqualTo(1);
    }

    @Test
    void standByTakesOverFromADeadConsumerWithoutOvertakingIt() {
        sale.define("phone", 10);
        List<JournalEntry> unfinished = failOnce(sale.journal().consumer("ledger", "dead"));
        sale.deduct("phone", 1);

        assertThat(sale.journal().consumer("ledger", "patient").poll(Duration.ZERO, entries -> {}))
                .isZero();

        InventorySettings eager = InventorySettings.defaults().withTakeoverAfter(Duration.ofMillis(20));
        List<JournalEntry> got = new ArrayList<>();
        shop.open(server.uri(), PATIENT, eager)
                .journal()
                .consumer("ledger", "eager")
                .poll(PATIENT, got::addAll);
        assertThat(got).isEqualTo(unfinished);
    }

    @Test
    void idleConsumerSeesAHoldExpire() {
        sale.define("phone", 1);
        sale.reserve(order("o", "phone", 1), Duration.ofMillis(50));
        JournalConsumer ledger = sale.journal().consumer("ledger", "one");

        List<JournalEntry> got = new ArrayList<>();
        while (got.size() < 3) {
            assertThat(ledger.poll(PATIENT, got::addAll)).isPositive();
        }

        assertThat(got.get(2).movement()).isEqualTo(new Movement.Released(order("o", "phone", 1), true));
    }

    @Test
    void pageWhoseReplyIsLostIsNotSkipped() {
        sale.define("phone", 10);
        FaultProxy proxy = shop.proxy(server);
        Inventory far = shop.open(proxy.uri());
        JournalConsumer ledger = far.journal().consumer("ledger", "one");
        proxy.cutReplyTo("take");

        assertThat(ledger.poll(Duration.ZERO, entries -> {})).isEqualTo(1);
        assertThat(far.stats().lostReplies()).isEqualTo(1);
    }

    private static List<JournalEntry> failOnce(JournalConsumer consumer) {
        List<JournalEntry> given = new ArrayList<>();
        assertThatThrownBy(() -> consumer.poll(Duration.ZERO, entries -> {
                    given.addAll(entries);
                    throw new IOException("the database is down");
                }))
                .isInstanceOf(IOException.class);
        return given;
    }
}
