package dev.larder.inventory;

import static dev.larder.inventory.Shop.HOUR;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.levels;
import static dev.larder.inventory.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testkit.Race;
import dev.larder.testkit.Threads;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SellingTest extends SharedServerTest {

    @Test
    void thousandBuyersShareTenUnits() {
        sale.define("phone", 10);

        List<Outcome> outcomes = Race.run(1000, Threads.virtualIfAvailable(), buyer -> sale.deduct("phone", 1));

        assertThat(outcomes).filteredOn(Outcome.Sold.class::isInstance).hasSize(10);
        assertThat(outcomes).filteredOn(Outcome.OutOfStock.class::isInstance).hasSize(990);
        assertThat(outcomes).extracting(Outcome::id).doesNotHaveDuplicates();
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 0, 0, 10));
        assertBooksBalance(sale);
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, 0, Limits.MAX_QUANTITY + 1, Long.MAX_VALUE})
    void impossibleQuantityIsNeverSent(long quantity) {
        sale.define("phone", 10);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> sale.deduct("phone", quantity))
                .withMessageContaining("quantity of \"phone\"");

        assertThat(sale.stats().batches()).isZero();
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 10, 0, 0));
    }

    @Test
    void undefinedSkusAreAllNamed() {
        sale.define("phone", 10);

        assertThat(sale.deduct(order("o", "phone", 1).line("x", 1).line("y", 1)))
                .isEqualTo(new Outcome.UnknownSku("o", List.of("x", "y")));
        assertThat(sale.adjust("a", "x", 1)).isEqualTo(new Outcome.UnknownSku("a", List.of("x")));
        assertThatThrownBy(() -> sale.level("x")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void shortCartTakesNothingAndNamesEveryShortLine() {
        sale.defineAll(List.of(Item.of("a", 5), Item.of("b", 2), Item.of("c", 0)));

        assertThat(sale.deduct(order("o", "c", 1).line("a", 1).line("b", 3)))
                .isEqualTo(new Outcome.OutOfStock("o", List.of(new Shortage("b", 3, 2), new Shortage("c", 1, 0))));
        assertThat(sale.level("a").available()).isEqualTo(5);
    }

    @Test
    void cartThatCannotBeFilledNeverBlocksOneThatCan() {
        for (int round = 0; round < 20; round++) {
            String a = "a" + round;
            String b = "b" + round;
            sale.defineAll(List.of(Item.of(a, 5), Item.of(b, 2)));
            List<Order> carts = List.of(order("big" + round, a, 1).line(b, 3), order("small" + round, b, 2));

            List<Outcome> outcomes = Race.run(2, i -> sale.deduct(carts.get(i)));

            assertThat(outcomes.get(0)).isInstanceOf(Outcome.OutOfStock.class);
            assertThat(outcomes.get(1)).isInstanceOf(Outcome.Sold.class);
            assertThat(sale.level(a).available()).isEqualTo(5);
        }
    }

    @Test
    void buyerWithLimitOfOneGetsOneOfFiftyOrders() {
        sale.define(Item.of("console", 100).limitPerCustomer(1));

        List<Outcome> outcomes =
                Race.run(50, i -> sale.deduct(order("o" + i, "console", 1).customer("c")));

        assertThat(outcomes).filteredOn(Outcome.Sold.class::isInstance).hasSize(1);
        assertThat(outcomes)
                .filteredOn(outcome -> outcome.equals(new Outcome.OverLimit(outcome.id(), "console", 1, 1)))
                .hasSize(49);
        assertThat(sale.level("console")).isEqualTo(new Level("console", 99, 0, 1));
    }

    @Test
    void limitCannotBeDodgedByNamingNoCustomer() {
        sale.define(Item.of("console", 100).limitPerCustomer(1));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> sale.deduct("console", 1))
                .withMessageContaining("needs a customer");
    }

    @Test
    void definingAgainLeavesTheLiveCount() {
        sale.define("phone", 10);
        sale.deduct("phone", 4);

        shop.open(server.uri()).define("phone", 10);

        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 6, 0, 4));
    }

    @Test
    void definingAgainChangesALimitButCannotStartOneLate() {
        sale.defineAll(List.of(Item.of("console", 10).limitPerCustomer(1), Item.of("phone", 10)));
        sale.deduct(order("o1", "console", 1).line("phone", 1).customer("c"));

        sale.define(Item.of("console", 99).limitPerCustomer(2));
        sale.define("console", 99);

        assertThat(sale.deduct(order("o2", "console", 2).customer("c")))
                .isEqualTo(new Outcome.OverLimit("o2", "console", 2, 1));
        assertThatIllegalStateException()
                .isThrownBy(() -> sale.define(Item.of("phone", 10).limitPerCustomer(1)))
                .withMessageContaining("\"phone\" cannot be given a limit");
    }

    @Test
    void orderSentManyTimesFromTwoClientsIsSoldOnce() {
        sale.defineAll(List.of(Item.of("a", 10), Item.of("b", 10)));
        Inventory other = shop.open(server.uri());

        List<Outcome> outcomes = Race.run(
                40,
                i -> i % 2 == 0
                        ? sale.deduct(order("o", "a", 2).line("b", 1))
                        : other.deduct(order("o", "b", 1).line("a", 1).line("a", 1)));

        assertThat(outcomes).containsOnly(new Outcome.Sold("o"));
        assertThat(sale.level("a").sold()).isEqualTo(2);
    }

    @Test
    void idWithAnotherCartOrCustomerIsAnError() {
        sale.define("phone", 10);
        sale.deduct(order("o", "phone", 1));

        for (Order other :
                List.of(order("o", "phone", 2), order("o", "phone", 1).customer("c"))) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> sale.deduct(other))
                    .isInstanceOf(IdConflictException.class)
                    .withMessageContaining("already used");
        }
        assertThat(sale.level("phone").sold()).isEqualTo(1);
    }

    @Test
    void refusalsStoreNothingAndLeaveTheIdFree() {
        sale.define("phone", 0);
        long changes = changesSinceSave();

        for (int i = 0; i < 200; i++) {
            assertThat(sale.deduct(order("o" + i, "phone", 1))).isInstanceOf(Outcome.OutOfStock.class);
        }

        assertThat(changesSinceSave()).isEqualTo(changes);
        sale.adjust("delivery", "phone", 1);
        assertThat(sale.deduct(order("o7", "phone", 1))).isEqualTo(new Outcome.Sold("o7"));
    }

    @Test
    void anyTextIsAnIdSkuOrCustomer() {
        List<String> texts = List.of(" ", "\0", "{a}:*?[", "'\"]] --\r\n", "手机📱", "0", "é".repeat(128));
        for (String text : texts) {
            sale.define(Item.of(text, 2).limitPerCustomer(1));
            Order order = order(text, text, 1).customer(text);

            assertThat(sale.deduct(order)).isEqualTo(new Outcome.Sold(text));
            assertThat(sale.order(text).orElseThrow().order()).isEqualTo(order);
            assertThat(sale.refund(Refund.of(text, text).line(text, 1))).isEqualTo(new Outcome.Refunded(text));
            assertThat(sale.adjust(text, text, 1)).isEqualTo(new Outcome.Adjusted(text));
        }
        assertThat(levels(sale)).containsOnlyKeys(texts);
        assertBooksBalance(sale);
    }

    @Test
    void inputPastALimitIsRefused() {
        for (String text : List.of("", "x".repeat(257), "é".repeat(129), "a\ud83d", "\udcf1a")) {
            assertThatIllegalArgumentException().isThrownBy(() -> sale.confirm(text));
            assertThatIllegalArgumentException().isThrownBy(() -> sale.level(text));
        }
        assertThatIllegalArgumentException().isThrownBy(() -> sale.deduct(Order.withId("no lines")));
        assertThatIllegalArgumentException().isThrownBy(() -> widestCart("o").line("one more", 1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> order("o", "a", Limits.MAX_QUANTITY).line("a", 1));
        assertThatIllegalArgumentException().isThrownBy(() -> sale.reserve(order("o", "a", 1), Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> sale.extend("o", Duration.ofDays(366)));
        assertThatIllegalArgumentException().isThrownBy(() -> sale.define("a", -1));
        assertThatIllegalArgumentException().isThrownBy(() -> sale.adjust("a", "a", Long.MIN_VALUE));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> sale.defineAll(List.of(Item.of("a", 1), Item.of("a", 2))));
        assertThat(sale.stats().batches()).isZero();
    }

    @Test
    void countsAreExactAtTheLimits() {
        sale.define("sand", Limits.MAX_STOCK);
        sale.deduct("sand", Limits.MAX_QUANTITY);
        sale.deduct("sand", 1);

        assertThat(sale.level("sand")).isEqualTo(new Level("sand", 999_998_999_999_999L, 0, 1_000_000_001L));
        assertThatIllegalArgumentException().isThrownBy(() -> sale.adjust("more", "sand", 1));
    }

    @Test
    void manyOfTheWidestCartsGoThroughAtOnce() {
        sale.defineAll(widestCart("o").lines().stream()
                .map(line -> Item.of(line.sku(), 40).limitPerCustomer(1))
                .toList());

        Race.run(40, i -> sale.reserve(widestCart("o" + i).customer("c" + i), HOUR));
        List<Outcome> outcomes = Race.run(40, i -> sale.confirm("o" + i));

        assertThat(outcomes).hasOnlyElementsOfType(Outcome.Sold.class);
        assertThat(sale.scan()).hasSize(Limits.MAX_LINES).allMatch(level -> level.sold() == 40);
    }

    @Test
    void thousandsOfSkusAreDefinedReadAndScanned() {
        List<Item> items =
                IntStream.range(0, 3000).mapToObj(i -> Item.of("sku" + i, i)).toList();
        List<Level> expected = items.stream()
                .map(item -> new Level(item.sku(), item.quantity(), 0, 0))
                .toList();

        sale.defineAll(items);

        List<String> asked = Stream.concat(Stream.of("absent"), items.stream().map(Item::sku))
                .toList();
        assertThat(List.copyOf(sale.levels(asked).values())).isEqualTo(expected);
        assertThat(sale.scan()
                        .sorted((a, b) -> Long.compare(a.available(), b.available()))
                        .toList())
                .isEqualTo(expected);
    }

    private static Order widestCart(String id) {
        List<Line> lines = IntStream.range(0, Limits.MAX_LINES)
                .mapToObj(i -> new Line("x".repeat(250) + i, 1))
                .toList();
        return new Order(id, Optional.empty(), lines);
    }

    private long changesSinceSave() {
        return Shop.info(raw, "rdb_changes_since_last_save");
    }
}
