package dev.larder.inventory;

import static dev.larder.inventory.Shop.HOUR;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.key;
import static dev.larder.inventory.Shop.order;
import static dev.larder.inventory.Shop.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.exceptions.JedisConnectionException;

class RetentionTest extends SharedServerTest {

    private static final Duration SHORT = Duration.ofMillis(400);

    private Inventory forgetful;

    @BeforeEach
    void openWithShortRetention() {
        sale.cancel("gate");
        forgetful = shop.open(server.uri(), SHORT, InventorySettings.defaults().withRetention(SHORT));
        briefly(() -> forgetful.define(Item.of("phone", 1000).limitPerCustomer(3)));
    }

    @Test
    void oldRecordsGoWhileTotalsLimitsAndLiveHoldsStay() {
        briefly(() -> forgetful.deduct(order("sold", "phone", 3).customer("c")));
        briefly(() -> forgetful.refund(Refund.of("r", "sold").line("phone", 1)));
        briefly(() -> forgetful.reserve(order("held", "phone", 1).customer("d"), HOUR));
        briefly(() -> forgetful.adjust("w", "phone", 1));
        briefly(() -> forgetful.cancel("unseen"));
        sale.deduct(order("kept", "phone", 1).customer("e"));

        Ageing.dropFirstEntry(raw);
        soon().until(() -> sale.order("unseen").isEmpty());

        assertThat(raw.hkeys(key("records")))
                .filteredOn(field -> "ora".indexOf(field.charAt(0)) >= 0)
                .containsOnly("ogate", "oheld", "okept");
        assertThat(sale.deduct(order("more", "phone", 2).customer("c"))).isInstanceOf(Outcome.OverLimit.class);
        assertThat(sale.confirm("held")).isEqualTo(new Outcome.Sold("held"));
        sale.pause();
        assertThat(sale.audit()).isEqualTo(new Audit(3, List.of()));
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 997, 0, 4));
    }

    @Test
    void journalIsTrimmedOnlyAsFarAsEveryGroupHasAcknowledged() {
        JournalConsumer ledger = sale.journal().consumer("ledger", "one");
        sale.journal().consumer("retired", "one");
        for (int i = 0; i < 300; i++) {
            Order order = order("o" + i, "phone", 1).customer("c" + i);
            briefly(() -> forgetful.deduct(order));
        }
        assertThatIllegalStateException()
                .isThrownBy(() -> ledger.poll(Duration.ZERO, entries -> {
                    throw new IllegalStateException("delivered, but not acknowledged");
                }));
        sale.journal().removeGroup("retired");

        Ageing.dropFirstEntry(raw);
        soon().until(() -> sale.order("o299").isEmpty());
        assertThat(sale.journal().entries()).hasSize(301);

        List<JournalEntry> got = new ArrayList<>();
        soon().until(() -> ledger.poll(Duration.ZERO, got::addAll) == 0);
        assertThat(got).hasSize(301);
        assertThat(raw.xlen(key("journal"))).isLessThan(200);
    }

    @Test
    void booksThatLackPrunedSalesAreRefused() {
        Order old = order("old", "phone", 3).customer("c");
        briefly(() -> forgetful.deduct(old));
        Ageing.dropFirstEntry(raw);
        soon().until(() -> sale.order("old").isEmpty());
        Books books = new Books().item(Item.of("phone", 1000).limitPerCustomer(3));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> sale.reconcile(books))
                .withMessageContaining("lack old sales");

        assertThat(sale.status().state()).isEqualTo(SaleStatus.State.HALTED);
        sale.reconcile(books.sale(old));
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 997, 0, 3));
        assertThat(sale.deduct(order("more", "phone", 1).customer("c")))
                .isEqualTo(new Outcome.OverLimit("more", "phone", 3, 3));
        assertBooksBalance(sale);
    }

    /** Retention is never shorter than the timeout, so that is short too, and a busy machine may miss it. */
    private static void briefly(Runnable call) {
        soon().pollInSameThread()
                .ignoreExceptionsInstanceOf(JedisConnectionException.class)
                .untilAsserted(call::run);
    }
}
