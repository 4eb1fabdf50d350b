package dev.larder.inventory;

import static dev.larder.inventory.Shop.PATIENT;
import static dev.larder.inventory.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.larder.core.Redis;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Holds and runs the code in the manual's inventory pages. */
@ExtendWith(RedisExtension.class)
class ManualTest {

    @RegisterExtension
    final Shop shop = new Shop();

    private Redis redis;

    @BeforeEach
    void connect(RedisServer server) {
        redis = shop.connect(server.uri(), PATIENT);
    }

    @Test
    void selling() {
        Inventory sale = Inventory.open(redis, "black-friday");
        sale.define("phone", 10);
        sale.define(Item.of("console", 500).limitPerCustomer(2));

        Order cart = Order.withId("o-991").customer("c-7").line("phone", 1).line("console", 2);
        Outcome outcome = sale.deduct(cart);
        if (outcome instanceof Outcome.OutOfStock refusal) {
            refusal.shortages().forEach(System.out::println);
        }

        assertThat(outcome).isEqualTo(new Outcome.Sold("o-991"));
        assertThat(sale.level("console")).isEqualTo(new Level("console", 498, 0, 2));
    }

    @Test
    void holdingAndRefunding() {
        Inventory sale = stocked();

        sale.reserve(Order.withId("o-992").line("phone", 3), Duration.ofMinutes(15)); // Held
        sale.extend("o-992", Duration.ofMinutes(30)); // Held
        sale.confirm("o-992"); // Sold; or sale.cancel("o-992")
        sale.refund(Refund.of("r-17", "o-992").line("phone", 1).withoutRestocking()); // Refunded
        sale.adjust("wms-8841", "phone", -3); // Adjusted

        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 4, 0, 2));
    }

    @Test
    void following() {
        Inventory sale = stocked();
        sale.deduct(order("o-1", "phone", 1));
        Map<String, Order> ledger = new HashMap<>();

        JournalConsumer consumer = sale.journal().consumer("ledger", "web-1");
        consumer.poll(Duration.ofSeconds(1), entries -> {
            for (JournalEntry entry : entries) {
                if (entry.movement() instanceof Movement.Sold sold) {
                    ledger.putIfAbsent(entry.id(), sold.order());
                }
            }
        });

        assertThat(ledger.values()).containsExactly(order("o-1", "phone", 1));
    }

    @Test
    void configuring() {
        Config config = ConfigFactory.parseString("larder.inventory.retention = 30d");

        Inventory sale = Inventory.open(redis, "black-friday", config.getConfig("larder.inventory"));

        InventorySettings same = InventorySettings.defaults().withRetention(Duration.ofDays(30));
        assertThat(Inventory.open(redis, "black-friday", same)).isSameAs(sale);
    }

    @Test
    void reconciling(RedisServer server) {
        Inventory sale = stocked();
        server.call(Jedis::flushAll);

        Books books = new Books()
                .item(Item.of("phone", 10))
                .sale(Order.withId("o-1").line("phone", 3))
                .refund(Refund.of("r-1", "o-1").line("phone", 1));
        Reconciliation done = sale.reconcile(books);

        assertThat(done.restored()).containsExactly("o-1");
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 8, 0, 2));
    }

    private Inventory stocked() {
        Inventory sale = Inventory.open(redis, "black-friday");
        sale.define("phone", 10);
        return sale;
    }
}
