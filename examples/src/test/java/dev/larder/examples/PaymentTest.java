package dev.larder.examples;

import static dev.larder.examples.ServedShop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.examples.ServedShop.Answer;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Level;
import dev.larder.testkit.ChildJvm;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** The ledger and Redis agree, whatever repeats, races or dies. */
@ExtendWith(RedisExtension.class)
class PaymentTest {

    @TempDir
    Path folder;

    private final RedisServer redis = RedisExtension.server();

    private Path config(Engine engine) throws IOException {
        return ServedShop.config(folder, engine, redis);
    }

    @OnBothDatabases
    void duplicatePaymentsSellOnceAndEachIsInTheLedgerWhenItReplies(Engine engine) throws Exception {
        try (ServedShop shop = new ServedShop(config(engine))) {
            assertThat(shop.order("o-1", 2).text("state")).isEqualTo("HELD");

            List<String> seen = Race.run(16, i -> shop.pay("o-1").text("state") + " " + shop.soldInLedger());

            assertThat(seen).containsOnly("PAID 2");
            assertThat(shop.order("o-1", 2).text("state")).isEqualTo("PAID");
            assertThat(shop.order("o-1", 3).status()).isEqualTo(409);
            assertThat(shop.post("/orders/o-1/cancel").status()).isEqualTo(409);
            assertSold(shop, 2);
        }
    }

    @OnBothDatabases
    void ofAPaymentAndACancellationExactlyOneWins(Engine engine) throws Exception {
        try (ServedShop shop = new ServedShop(config(engine))) {
            int paid = 0;
            for (int round = 0; round < 10; round++) {
                String id = "o-" + round;
                shop.order(id, 1);
                List<Answer> answers = Race.run(2, i -> i == 0 ? shop.pay(id) : shop.post("/orders/" + id + "/cancel"));

                assertThat(answers).extracting(Answer::status).containsExactlyInAnyOrder(200, 409);
                assertThat(answers.get(0).text("state"))
                        .isEqualTo(answers.get(1).text("state"));
                paid += answers.get(0).status() == 200 ? 1 : 0;
            }
            assertSold(shop, paid);
        }
    }

    @Test
    void paymentRacingTheEndOfItsHoldIsPaidOrExpired() throws Exception {
        Path config = config(Engine.H2);
        Files.writeString(config, "larder.examples.server.hold = 20ms", StandardOpenOption.APPEND);
        try (ServedShop shop = new ServedShop(config)) {
            shop.order("late", 10);
            eventually(() -> shop.inventory().level("sku-1").available() == 10);
            assertThat(shop.pay("late").text("state")).isEqualTo("EXPIRED");

            List<String> states = Race.run(10, i -> {
                shop.order("o-" + i, 1);
                return shop.pay("o-" + i).text("state");
            });
            assertThat(states).isSubsetOf("PAID", "EXPIRED");
            assertSold(shop, states.stream().filter("PAID"::equals).count());
        }
    }

    @OnBothDatabases
    void journalBringsTheLedgerASaleWhosePaymentFailedHalfway(Engine engine) throws Exception {
        try (ServedShop shop = new ServedShop(config(engine))) {
            shop.order("o-1", 2);
            shop.database().transaction(sql -> sql.update("ALTER TABLE stock RENAME TO away"));
            assertThat(shop.pay("o-1").status()).isEqualTo(503);
            assertThat(shop.inventory().level("sku-1").sold()).isEqualTo(2);
            shop.database().transaction(sql -> sql.update("ALTER TABLE away RENAME TO stock"));

            assertSold(shop, 2);
            assertThat(shop.pay("o-1").text("state")).isEqualTo("PAID");
        }
    }

    @OnBothDatabases
    void consumerKilledBetweenCommitAndAcknowledgementHasNoSecondEffect(Engine engine) throws Exception {
        Path config = config(engine);
        try (ServedShop shop = new ServedShop(config)) {
            shop.order("o-1", 2);
            shop.awaitJournal();
        }
        try (ChildJvm consumer = ChildJvm.start(StallingConsumer.class, config.toString(), "o-1")) {
            assertThat(consumer.awaitLine("committed")).endsWith("sold 2, lag 1");
            consumer.kill();
        }
        assertThat(StallingConsumer.state(config)).isEqualTo("sold 2, lag 1");

        try (ServedShop shop = new ServedShop(config)) {
            assertSold(shop, 2);
            assertThat(shop.number("SELECT COUNT(*) FROM orders")).isEqualTo(1);
        }
    }

    @OnBothDatabases
    void ledgerRefusesWhatRedisOversellsAndRedisIsSetRight(Engine engine) throws Exception {
        try (ServedShop shop = new ServedShop(config(engine))) {
            shop.inventory().adjust("as-if-five-sales-were-lost", "sku-1", 5);
            assertThat(Race.run(15, i -> shop.order("o-" + i, 1).status())).containsOnly(200);

            List<String> states = Race.run(15, i -> payUntilAnswered(shop, "o-" + i));

            assertThat(states).filteredOn("PAID"::equals).hasSize(10);
            assertThat(states).contains("OVERSOLD").isSubsetOf("PAID", "OVERSOLD", "CANCELLED");
            assertSold(shop, 10);
        }
    }

    @OnBothDatabases
    void sellingHaltsWhenRedisLosesSalesAndGoesOnFromTheLedger(Engine engine) throws Exception {
        try (ServedShop shop = new ServedShop(config(engine))) {
            shop.order("o-1", 4);
            shop.pay("o-1");
            shop.awaitJournal();
            redis.call(Jedis::flushAll);

            assertThat(shop.order("o-2", 10).text("error")).contains("POST /reconcile");
            assertThat(shop.get("/health").status()).isEqualTo(503);
            assertThat(shop.pay("o-1").text("state")).isEqualTo("PAID");

            assertThat(shop.post("/reconcile").body().path("restored")).hasToString("[\"o-1\"]");
            assertThat(shop.order("o-2", 10).text("error")).isEqualTo("Out of stock: sku-1 has 6 left");
            assertThat(shop.get("/health").status()).isEqualTo(200);
        }
    }

    @Test
    void restartRestoresWhatRedisLostMeanwhile() throws Exception {
        Path config = config(Engine.H2);
        try (ServedShop shop = new ServedShop(config)) {
            shop.order("o-1", 4);
            shop.pay("o-1");
        }
        redis.call(Jedis::flushAll);
        try (ServedShop shop = new ServedShop(config)) {
            assertThat(shop.inventory().level("sku-1")).isEqualTo(new Level("sku-1", 6, 0, 4));
        }
    }

    /** Selling is halted for a moment whenever the shop reconciles. */
    private static String payUntilAnswered(ServedShop shop, String id) {
        AtomicReference<Answer> answer = new AtomicReference<>();
        eventually(() -> {
            answer.set(shop.pay(id));
            return answer.get().status() != 503;
        });
        return answer.get().text("state");
    }

    private static void assertSold(ServedShop shop, long units) throws Exception {
        shop.awaitJournal();
        assertThat(shop.soldInLedger()).isEqualTo(units);
        assertThat(shop.inventory().level("sku-1")).isEqualTo(new Level("sku-1", 10 - units, 0, units));
        List<String> noted =
                shop.database().transaction(sql -> sql.list("SELECT id FROM journal", row -> row.getString(1)));
        assertThat(noted)
                .containsExactlyInAnyOrderElementsOf(shop.inventory()
                        .journal()
                        .entries()
                        .map(JournalEntry::id)
                        .toList());
    }
}
