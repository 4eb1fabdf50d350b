package dev.larder.inventory;

import static dev.larder.inventory.Shop.HOUR;
import static dev.larder.inventory.Shop.MOMENT;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.inBackground;
import static dev.larder.inventory.Shop.key;
import static dev.larder.inventory.Shop.order;
import static dev.larder.inventory.Shop.outlive;
import static dev.larder.inventory.Shop.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HoldTest extends SharedServerTest {

    @Test
    void confirmedHoldIsSoldOnce() {
        sale.define("phone", 3);
        Outcome held = sale.reserve(order("o", "phone", 2), HOUR);

        assertThat(sale.reserve(order("o", "phone", 2), HOUR)).isEqualTo(held);
        assertThat(sale.order("o").orElseThrow().expiresAt()).contains(((Outcome.Held) held).expiresAt());
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 1, 2, 0));

        assertThat(List.of(sale.confirm("o"), sale.confirm("o"), sale.cancel("o"), sale.extend("o", HOUR)))
                .containsOnly(new Outcome.Sold("o"));
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 1, 0, 2));
        assertThat(raw.exists(key("holds"))).isFalse();
    }

    @Test
    void expiredHoldGoesToTheNextBuyerAndCannotBeConfirmed() {
        sale.define("phone", 1);
        outlive(sale.reserve(order("x", "phone", 1), MOMENT));

        assertThat(sale.deduct(order("y", "phone", 1))).isEqualTo(new Outcome.Sold("y"));
        assertThat(sale.confirm("x")).isEqualTo(new Outcome.Expired("x"));
        assertBooksBalance(sale);
    }

    @Test
    void exactlyOneOfConfirmCancelAndExpiryWins() {
        sale.define("phone", 100);
        Inventory other = shop.open(server.uri());
        int sold = 0;
        for (int round = 0; round < 100; round++) {
            String id = "o" + round;
            sale.reserve(order(id, "phone", 1), Duration.ofMillis(1 + round % 4));

            List<Outcome> outcomes = Race.run(2, i -> i == 0 ? sale.confirm(id) : other.cancel(id));

            assertThat(outcomes.get(0)).isEqualTo(outcomes.get(1));
            sold += outcomes.get(0) instanceof Outcome.Sold ? 1 : 0;
        }
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 100 - sold, 0, sold));
        assertBooksBalance(sale);
    }

    @Test
    void reserveThatArrivesAfterItsCancelTakesNothing() throws Exception {
        sale.define("phone", 1);
        FaultProxy proxy = shop.proxy(server);
        Inventory slow = shop.open(proxy.uri());
        var stalled = proxy.stallNextRequest("late");
        Future<Outcome> reserve = inBackground(() -> slow.reserve(order("late", "phone", 1), HOUR));
        stalled.awaitHeld();

        assertThat(sale.cancel("late")).isEqualTo(new Outcome.Cancelled("late"));
        stalled.release();

        assertThat(reserve.get()).isEqualTo(new Outcome.Cancelled("late"));
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 1, 0, 0));
    }

    @Test
    void extendedHoldOutlastsItsFirstEndAndIsNeverShortened() {
        sale.define("phone", 1000);
        AtomicInteger tries = new AtomicInteger();
        AtomicReference<Outcome> first = new AtomicReference<>();
        Outcome extended = soon().until(
                        () -> {
                            String id = "o" + tries.incrementAndGet();
                            first.set(sale.reserve(order(id, "phone", 1), Duration.ofMillis(100)));
                            return sale.extend(id, HOUR);
                        },
                        Outcome.Held.class::isInstance);
        outlive(first.get());

        assertThat(sale.extend(extended.id(), MOMENT)).isEqualTo(extended);
        assertThat(sale.level("phone").held()).isEqualTo(1);
        assertThat(sale.extend("unseen", HOUR)).isEqualTo(new Outcome.UnknownOrder("unseen"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"stock", "limit", "adjust", "level", "scan", "confirm"})
    void backlogOfExpiredHoldsNeverChangesAnAnswer(String question) {
        sale.defineAll(List.of(Item.of("filler", 400), Item.of("last", 2).limitPerCustomer(1)));
        Race.run(
                4,
                i -> IntStream.range(0, 100)
                        .mapToObj(n -> sale.reserve(order(i + "-" + n, "filler", 1), HOUR))
                        .toList());
        sale.reserve(order("z1", "last", 1).customer("c"), HOUR);
        if (!question.equals("limit")) {
            sale.reserve(order("z2", "last", 1).customer("d"), HOUR);
        }
        Ageing.expireHolds(raw);

        switch (question) {
            case "stock", "limit" ->
                assertThat(sale.deduct(order("o", "last", 1).customer("c"))).isEqualTo(new Outcome.Sold("o"));
            case "adjust" -> assertThat(sale.adjust("a", "last", -2)).isEqualTo(new Outcome.Adjusted("a"));
            case "level" -> assertThat(sale.level("last").available()).isEqualTo(2);
            case "scan" -> assertThat(sale.scan()).hasSize(2).allMatch(level -> level.held() == 0);
            default -> assertThat(sale.confirm("z2")).isEqualTo(new Outcome.Expired("z2"));
        }

        assertBooksBalance(sale);
        assertThat(raw.xrange(key("journal").getBytes(UTF_8), new byte[] {'-'}, new byte[] {'+'}))
                .as("no call releases all the holds")
                .extracting(entry -> ((byte[]) ((List<?>) ((List<?>) entry).get(1)).get(1)).length)
                .allMatch(bytes -> bytes < 130 * 32);
    }
}
