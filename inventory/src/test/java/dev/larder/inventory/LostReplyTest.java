package dev.larder.inventory;

import static dev.larder.inventory.Shop.HOUR;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.inBackground;
import static dev.larder.inventory.Shop.order;
import static dev.larder.inventory.Shop.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LostReplyTest extends SharedServerTest {

    private static final Duration SHORT = Duration.ofSeconds(1);

    private FaultProxy proxy;
    private Inventory far;

    @BeforeEach
    void connectThroughProxy() {
        sale.define("phone", 1);
        sale.confirm("loads the script");
        sale.adjust("loads the script", "phone", 0);
        proxy = shop.proxy(server);
        far = shop.open(proxy.uri());
    }

    @Test
    void orderWhoseReplyIsCutIsSoldOnce() {
        proxy.cutReplyTo("order-1");

        assertThat(far.deduct(order("order-1", "phone", 1))).isEqualTo(new Outcome.Sold("order-1"));

        assertThat(far.stats().lostReplies()).isEqualTo(1);
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 0, 0, 1));
    }

    @Test
    void refundAndAdjustmentWhoseRepliesAreCutAreMadeOnce() {
        sale.deduct(order("o", "phone", 1));

        proxy.cutReplyTo("refund-1");
        assertThat(far.refund(Refund.of("refund-1", "o").line("phone", 1))).isInstanceOf(Outcome.Refunded.class);
        proxy.cutReplyTo("wms-1");
        assertThat(far.adjust("wms-1", "phone", 5)).isInstanceOf(Outcome.Adjusted.class);

        assertThat(far.stats().lostReplies()).isEqualTo(2);
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 6, 0, 0));
    }

    @Test
    void stalledAttemptTakesNothingAfterItsRetryWasRefused() throws Exception {
        sale.reserve(order("other", "phone", 1), HOUR);
        var stalled = proxy.stallNextRequest("order-1");
        Future<Outcome> call = inBackground(() -> far.deduct(order("order-1", "phone", 1)));
        stalled.awaitHeld();
        proxy.cutConnections();
        assertThat(call.get()).isInstanceOf(Outcome.OutOfStock.class);
        sale.cancel("other");

        stalled.release();

        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 1, 0, 0));
        assertThat(far.deduct(order("order-1", "phone", 1))).isEqualTo(new Outcome.Sold("order-1"));
    }

    @Test
    void attemptThatLandsAfterItsCallEndedUnknownTakesNothing() {
        Inventory hasty = shop.open(proxy.uri(), SHORT, InventorySettings.defaults());
        var stalled = proxy.stallNextRequest("order-1");
        proxy.holdReplies(); // No retry gets past its handshake.

        assertThatThrownBy(() -> hasty.deduct(order("order-1", "phone", 1)))
                .isInstanceOfSatisfying(
                        OutcomeUnknownException.class,
                        unknown -> assertThat(unknown.orderId()).contains("order-1"));
        assertThat(sale.order("order-1")).isEmpty();
        proxy.heal();
        stalled.release();

        assertThat(sale.level("phone").sold()).isZero();
        assertThat(hasty.stats().unknownOutcomes()).isPositive();
    }

    @Test
    void silentConnectionLeavesTimeForAnotherAttempt() {
        Inventory hasty = shop.open(proxy.uri(), Duration.ofSeconds(4), InventorySettings.defaults());
        proxy.stallNextRequest("order-1");

        assertThat(hasty.deduct(order("order-1", "phone", 1))).isEqualTo(new Outcome.Sold("order-1"));
        assertThat(hasty.stats().lostReplies()).isPositive();
    }

    @Test
    void unreachableServerMeansNotSent() {
        proxy.refuse();
        soon().until(() -> catchThrowable(far::status) instanceof NotSentException);

        assertThatThrownBy(() -> far.deduct("phone", 1)).isInstanceOf(NotSentException.class);
    }

    @Test
    void scriptFlushBetweenOrdersIsInvisible() {
        raw.scriptFlush();

        assertThat(far.deduct("phone", 1)).isInstanceOf(Outcome.Sold.class);
        assertThat(sale.level("phone").sold()).isEqualTo(1);
    }

    @Test
    void booksBalanceWhileConnectionsKeepBeingCut() throws Exception {
        sale.adjust("delivery", "phone", 499);
        Future<List<List<Outcome>>> buyers = inBackground(() -> Race.run(
                20,
                buyer -> IntStream.range(0, 50)
                        .mapToObj(i -> buyUntilSent(order(buyer + "-" + i, "phone", 1)))
                        .toList()));
        proxy.cutReplyTo("7-7");
        for (int cuts = 0; cuts < 20 && !buyers.isDone(); cuts++) {
            long before = far.stats().batches();
            proxy.cutConnections();
            soon().until(() -> buyers.isDone() || far.stats().batches() > before + 5);
        }

        List<String> told = buyers.get().stream()
                .flatMap(List::stream)
                .filter(Outcome.Sold.class::isInstance)
                .map(Outcome::id)
                .toList();
        assertThat(told).hasSize(500).allMatch(id -> sale.order(id).isPresent());
        assertThat(far.stats().lostReplies()).isPositive();
        assertBooksBalance(sale);
    }

    private Outcome buyUntilSent(Order order) {
        return soon().pollInSameThread()
                .ignoreException(NotSentException.class)
                .until(() -> far.deduct(order), outcome -> true);
    }
}
