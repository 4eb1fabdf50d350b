package dev.larder.inventory;

import static dev.larder.inventory.Shop.HOUR;
import static dev.larder.inventory.Shop.PATIENT;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.inBackground;
import static dev.larder.inventory.Shop.key;
import static dev.larder.inventory.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;

import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

class GoingBackInTimeTest {

    @RegisterExtension
    final Shop shop = new Shop();

    private final Books books = new Books().item(Item.of("phone", 30));
    private RedisServer server;
    private Inventory old;

    @BeforeEach
    void stockAndSnapshot() {
        server = shop.server();
        old = shop.open(server.uri());
        old.define("phone", 30);
        server.call(Jedis::save);
    }

    @Test
    void saleStopsWhenAWitnessCallsThoughOthersHaveSoldMoreSince() {
        sell(old, "lost", 10).forEach(books::sale);
        server.restart();
        Inventory newcomer = shop.open(server.uri());
        List<Order> since = sell(newcomer, "since", 15);

        assertThatThrownBy(() -> old.deduct("phone", 1)).isInstanceOf(InventoryHaltedException.class);

        assertThatThrownBy(() -> newcomer.deduct("phone", 1)).isInstanceOf(InventoryHaltedException.class);
        assertThatThrownBy(() -> newcomer.adjust("a", "phone", 1)).isInstanceOf(InventoryHaltedException.class);
        newcomer.resume();
        assertThat(newcomer.status().state()).isEqualTo(SaleStatus.State.HALTED);

        Reconciliation done = newcomer.reconcile(books);

        assertThat(done.restored()).hasSize(10);
        assertThat(done.unlisted()).containsExactlyInAnyOrderElementsOf(since);
        assertThat(old.deduct(order("lost0", "phone", 1))).isEqualTo(new Outcome.Sold("lost0"));
        assertThat(old.level("phone")).isEqualTo(new Level("phone", 5, 0, 25));
        assertBooksBalance(old);
    }

    @Test
    void restartsThatLoseNothingHaltNothing() {
        for (int life = 0; life < 3; life++) {
            sell(shop.open(server.uri()), "life" + life, 2);
            server.call(Jedis::save);
            server.restart();
        }

        assertThat(old.deduct("phone", 1)).isInstanceOf(Outcome.Sold.class);
    }

    @Test
    void scanThatMeetsAnotherServerHalfwaySkipsNothing() {
        old.defineAll(
                IntStream.range(1, 2000).mapToObj(i -> Item.of("sku" + i, 1)).toList());
        server.call(Jedis::save);
        List<String> seen = new ArrayList<>();

        old.scan().forEach(level -> {
            seen.add(level.sku());
            if (seen.size() == 1000) {
                server.restart();
            }
        });

        assertThat(Set.copyOf(seen).size()).isEqualTo(seen.size()).isEqualTo(2000);
    }

    @Test
    void witnessOfALossThatWasReconciledHaltsNothingButOneOfALaterLossDoes() {
        sell(old, "lost", 1).forEach(books::sale);
        server.restart();
        shop.open(server.uri()).reconcile(books);
        server.call(Jedis::save);

        sell(old, "later", 1);
        server.restart();

        assertThatThrownBy(() -> old.deduct("phone", 1)).isInstanceOf(InventoryHaltedException.class);
    }

    @Test
    void lossOnAServerWhoseClockWasAheadStaysReconciled() {
        Ageing.postdateEpoch(shop.own(server.client()));
        Inventory witness = shop.open(server.uri());
        sell(witness, "lost", 1).forEach(books::sale);
        server.restart();
        assertThatThrownBy(() -> witness.deduct("phone", 1)).isInstanceOf(InventoryHaltedException.class);

        shop.open(server.uri()).reconcile(books);

        assertThat(witness.deduct("phone", 1)).isInstanceOf(Outcome.Sold.class);
    }

    @Test
    void writeOffThatTheBooksLackIsNotPutBackOnSale() {
        sell(old, "o", 2).forEach(books::sale);
        Refund listed = Refund.of("listed", "o0").line("phone", 1).withoutRestocking();
        old.refund(listed);
        old.refund(Refund.of("unlisted", "o1").line("phone", 1).withoutRestocking());
        Books behind = new Books().item(Item.of("phone", 29)).refund(listed);
        books.sales().forEach(behind::sale);

        old.reconcile(behind);
        old.reconcile(behind);

        assertThat(old.level("phone")).isEqualTo(new Level("phone", 28, 0, 0));
        assertBooksBalance(old);
    }

    @Test
    void journalStaysReadableWhenWriteOffsOfAnOversaleLeaveNegativeStock() {
        Order order = order("o", "console", 2).customer("c");
        old.reconcile(books.item(Item.of("console", 1).limitPerCustomer(2)).sale(order));
        old.refund(Refund.of("r", "o").line("console", 2).withoutRestocking());

        old.define(Item.of("console", 1).limitPerCustomer(3));

        assertThat(Shop.movements(old)).endsWith(new Movement.Limited("console", 3));
    }

    @Test
    void everythingComesBackAfterAFlush() {
        Item console = Item.of("console", 12).limitPerCustomer(2);
        Order order = order("o", "console", 2).customer("c");
        Refund refund = Refund.of("r", "o").line("console", 1);
        JournalConsumer ledger = old.journal().consumer("ledger", "one");
        Set<String> ids = new HashSet<>();
        ledger.poll(Duration.ZERO, entries -> entries.forEach(entry -> ids.add(entry.id())));
        server.call(Jedis::flushAll);

        assertThatThrownBy(() -> old.define("phone", 30)).isInstanceOf(InventoryHaltedException.class);
        old.reconcile(books.item(console).sale(order).refund(refund).adjustment("w", "console", 2));

        assertThat(old.deduct(order)).isEqualTo(new Outcome.Sold("o"));
        assertThat(old.refund(refund)).isEqualTo(new Outcome.Refunded("r"));
        assertThat(old.adjust("w", "console", 2)).isEqualTo(new Outcome.Adjusted("w"));
        assertThat(old.deduct(order("more", "console", 2).customer("c")))
                .isEqualTo(new Outcome.OverLimit("more", "console", 2, 1));
        assertThat(old.level("console")).isEqualTo(new Level("console", 11, 0, 1));
        assertThat(ledger.poll(Duration.ZERO, entries -> assertThat(entries).allMatch(entry -> ids.add(entry.id()))))
                .isEqualTo(2);
        assertBooksBalance(old);
    }

    @Test
    void unitsSoldTwiceAreReportedAndHoldsOnThemAreCancelled() {
        old.reserve(order("paid", "phone", 5), HOUR);
        server.call(Jedis::save);
        old.confirm("paid");
        books.sale(order("paid", "phone", 5));
        sell(old, "lost", 20).forEach(books::sale);
        server.restart();
        Inventory newcomer = shop.open(server.uri());
        sell(newcomer, "since", 7);
        newcomer.reserve(order("hopeful", "phone", 1), HOUR);

        Reconciliation done = newcomer.reconcile(books);

        assertThat(done.oversold()).containsOnly(entry("phone", 2L));
        assertThat(done.cancelledHolds()).containsExactly("hopeful");
        assertThat(newcomer.confirm("hopeful")).isEqualTo(new Outcome.Cancelled("hopeful"));
        assertThat(newcomer.deduct("phone", 1)).isInstanceOf(Outcome.OutOfStock.class);
        assertThat(newcomer.adjust("delivery", "phone", 1)).isInstanceOf(Outcome.Adjusted.class);
        assertThat(newcomer.level("phone")).isEqualTo(new Level("phone", -1, 0, 32));
        assertThat(server.<Boolean>call(raw -> raw.exists(key("holds")))).isFalse();
        assertBooksBalance(newcomer);
    }

    @Test
    void incompleteBooksAreRefusedWithoutStoppingTheSale() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> old.reconcile(new Books()))
                .withMessageContaining("[phone]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> old.reconcile(books.refund(Refund.of("r", "o").line("phone", 1))))
                .withMessageContaining("not its sale");

        assertThat(old.status().state()).isEqualTo(SaleStatus.State.ON_SALE);
    }

    @Test
    void reconciliationThatIsOvertakenWritesNothingMore() {
        FaultProxy proxy = shop.proxy(server);
        Inventory slow = shop.open(proxy.uri());
        old.reconcile(books);
        var stalled = proxy.stallNextRequest("$7\r\nrecords\r\n");
        Future<Throwable> first =
                inBackground(() -> catchThrowable(() -> slow.reconcile(new Books().item(Item.of("phone", 99)))));
        stalled.awaitHeld();
        old.reconcile(books);

        stalled.release();

        assertThat(first).succeedsWithin(PATIENT).isInstanceOf(InventoryHaltedException.class);
        assertThat(old.level("phone").stocked()).isEqualTo(30);
    }

    private static List<Order> sell(Inventory sale, String prefix, int count) {
        List<Order> orders = IntStream.range(0, count)
                .mapToObj(i -> order(prefix + i, "phone", 1))
                .toList();
        orders.forEach(order -> assertThat(sale.deduct(order)).isInstanceOf(Outcome.Sold.class));
        return orders;
    }
}
