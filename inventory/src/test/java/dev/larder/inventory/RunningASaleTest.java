package dev.larder.inventory;

import static dev.larder.inventory.Shop.HOUR;
import static dev.larder.inventory.Shop.NAME;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.inBackground;
import static dev.larder.inventory.Shop.key;
import static dev.larder.inventory.Shop.levels;
import static dev.larder.inventory.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.entry;

import dev.larder.testkit.Race;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RunningASaleTest extends SharedServerTest {

    @BeforeEach
    void stock() {
        sale.defineAll(List.of(Item.of("phone", 10), Item.of("console", 10).limitPerCustomer(2)));
    }

    @Test
    void pauseStopsOnlyNewOrders() {
        sale.reserve(order("pay", "phone", 1), HOUR);
        sale.reserve(order("drop", "phone", 1), HOUR);

        sale.pause();

        assertThat(shop.open(server.uri()).deduct(order("new", "phone", 1)))
                .isEqualTo(new Outcome.NotOnSale("new", SaleStatus.State.PAUSED));
        assertThat(sale.confirm("pay")).isEqualTo(new Outcome.Sold("pay"));
        assertThat(sale.deduct(order("pay", "phone", 1))).isEqualTo(new Outcome.Sold("pay"));
        assertThat(sale.cancel("drop")).isEqualTo(new Outcome.Cancelled("drop"));
        sale.resume();
        assertThat(sale.deduct(order("new", "phone", 1))).isEqualTo(new Outcome.Sold("new"));
    }

    @Test
    void ordersAreTakenOnlyBetweenOpeningAndClosing() {
        Instant now = Instant.ofEpochMilli(System.currentTimeMillis());
        Order order = order("o", "phone", 1);

        sale.schedule(now.plus(HOUR), null);
        assertThat(sale.status())
                .isEqualTo(
                        new SaleStatus(SaleStatus.State.NOT_OPEN_YET, Optional.of(now.plus(HOUR)), Optional.empty()));
        assertThat(sale.deduct(order)).isEqualTo(new Outcome.NotOnSale("o", SaleStatus.State.NOT_OPEN_YET));

        sale.schedule(null, now);
        assertThat(sale.status().state()).isEqualTo(SaleStatus.State.CLOSED);
        assertThat(sale.reserve(order, HOUR)).isEqualTo(new Outcome.NotOnSale("o", SaleStatus.State.CLOSED));

        sale.schedule(now, Instant.MAX);
        assertThat(sale.status().state()).isEqualTo(SaleStatus.State.ON_SALE);
        assertThat(sale.deduct(order)).isEqualTo(new Outcome.Sold("o"));
        assertThatIllegalArgumentException().isThrownBy(() -> sale.schedule(now, now));
    }

    @Test
    void adjustmentTakesEffectOnceAndNeverTakesWhatIsNotThere() {
        sale.reserve(order("o", "phone", 4), HOUR);

        assertThat(sale.adjust("w", "phone", -7))
                .isEqualTo(new Outcome.OutOfStock("w", List.of(new Shortage("phone", 7, 6))));
        assertThat(List.of(sale.adjust("w", "phone", -6), sale.adjust("w", "phone", -6)))
                .containsOnly(new Outcome.Adjusted("w"));
        assertThatIllegalArgumentException().isThrownBy(() -> sale.adjust("w", "phone", 6));
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 0, 4, 0));
    }

    @Test
    void refundsNeverExceedWhatWasSold() {
        sale.deduct(order("o", "phone", 3).line("console", 1).customer("c"));
        Refund damaged = Refund.of("r2", "o").line("phone", 1).withoutRestocking();

        assertThat(sale.refund(Refund.of("r1", "o").line("phone", 1))).isEqualTo(new Outcome.Refunded("r1"));
        assertThat(List.of(sale.refund(damaged), sale.refund(damaged))).containsOnly(new Outcome.Refunded("r2"));
        assertThat(sale.refund(Refund.of("r3", "o").line("console", 1).line("phone", 2)))
                .isEqualTo(new Outcome.OverRefund("r3", "phone", 1));
        assertThat(sale.refund(Refund.of("r3", "o").line("other", 1)))
                .isEqualTo(new Outcome.OverRefund("r3", "other", 0));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> sale.refund(Refund.of("r2", "o").line("phone", 1)));

        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 8, 0, 1));
        assertThat(sale.level("console").sold()).isEqualTo(1);
        assertThat(sale.order("o").orElseThrow().refunded()).containsExactly(new Line("phone", 2));
        assertBooksBalance(sale);
    }

    @Test
    void racingRefundsReturnEachUnitOnce() {
        sale.deduct(order("o", "phone", 3));

        List<Outcome> outcomes =
                Race.run(20, i -> sale.refund(Refund.of("r" + i, "o").line("phone", 1)));

        assertThat(outcomes).filteredOn(Outcome.Refunded.class::isInstance).hasSize(3);
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 10, 0, 0));
    }

    @Test
    void deletionWaitsUntilNothingWouldBeLost() {
        JournalConsumer ledger = sale.journal().consumer("ledger", "one");
        sale.reserve(order("o", "phone", 1), HOUR);

        assertThatIllegalStateException().isThrownBy(sale::delete).withMessageContaining("pause it first");
        sale.pause();
        assertThatIllegalStateException().isThrownBy(sale::delete).withMessageContaining("holds");
        sale.confirm("o");
        assertThatIllegalStateException().isThrownBy(sale::delete).withMessageContaining("\"ledger\"");
        ledger.poll(Duration.ZERO, entries -> {});
        sale.delete();
        sale.delete();

        assertThat(raw.keys("*")).containsExactly(key("stock"));
        assertThat(raw.hlen(key("stock"))).isEqualTo(1);
        assertThatIllegalStateException()
                .isThrownBy(() -> sale.deduct("phone", 1))
                .withMessageContaining("was deleted");
    }

    @Test
    void nameIsUsedAfreshAfterDeletionWithoutAlarmingOldClients() {
        sale.deduct(order("o", "phone", 1));
        Inventory admin = shop.open(server.uri());
        admin.pause();
        admin.delete();

        shop.open(server.uri()).define("phone", 2);

        assertThat(sale.deduct(order("o", "phone", 2))).isEqualTo(new Outcome.Sold("o"));
        assertThat(levels(sale)).containsOnly(entry("phone", new Level("phone", 0, 0, 2)));
        assertBooksBalance(sale);
    }

    @Test
    void auditReportsALostOrderAndALostItem() {
        sale.deduct(order("o1", "phone", 3));
        sale.deduct(order("o2", "phone", 1).line("console", 1).customer("c"));
        assertThatIllegalStateException().isThrownBy(sale::audit).withMessageContaining("paused");
        sale.pause();
        assertThat(sale.audit()).isEqualTo(new Audit(2, List.of()));

        raw.hdel(key("records"), "oo1");
        raw.hdel(key("stock"), "console");

        assertThat(sale.audit().differences())
                .containsExactly(
                        new Audit.Difference(new Level("console", 0, 0, 0), new Level("console", -1, 0, 1)),
                        new Audit.Difference(new Level("phone", 6, 0, 4), new Level("phone", 9, 0, 1)));
    }

    @Test
    void auditBalancesWhileHoldsAreBeingSettled() throws Exception {
        sale.adjust("more", "phone", 2000);
        IntStream.range(0, 1500).forEach(i -> sale.reserve(order("o" + i, "phone", 1), HOUR));
        sale.pause();

        Future<Boolean> settling = inBackground(() -> {
            for (int i = 0; i < 1500; i += 2) {
                sale.confirm("o" + i);
                sale.cancel("o" + (i + 1));
                sale.refund(Refund.of("r" + i, "o" + i).line("phone", 1).withoutRestocking());
                sale.adjust("a" + i, "console", 1);
            }
            return true;
        });

        do {
            assertThat(sale.audit()).isEqualTo(new Audit(1500, List.of()));
        } while (!settling.isDone());
        assertThat(settling.get()).isTrue();
    }

    @Test
    void statsAndMetersCountAnswers() {
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        new InventoryMetrics(sale).bindTo(registry);

        sale.deduct("phone", 1);
        sale.reserve(order("o", "phone", 1), HOUR);
        sale.confirm("o");
        sale.deduct("phone", 99);

        assertThat(sale.stats()).isEqualTo(new InventoryStats(2, 1, 1, 4, 4, 0, 0, 0));
        assertThat(registry.get("larder.inventory.orders")
                        .tags("inventory", NAME, "outcome", "sold")
                        .functionCounter()
                        .count())
                .isEqualTo(2);
    }
}
