package dev.larder.inventory;

import static dev.larder.inventory.Shop.PATIENT;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.eventually;
import static dev.larder.inventory.Shop.inBackground;
import static dev.larder.inventory.Shop.key;
import static dev.larder.inventory.Shop.order;
import static dev.larder.inventory.Shop.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.exceptions.JedisConnectionException;

class ReplicationTest {

    private static final Duration SHORT = Duration.ofMillis(600);

    @RegisterExtension
    final Shop shop = new Shop();

    private RedisServer primary;
    private RedisServer replica;
    private FaultProxy replication;
    private FaultProxy front;
    private Inventory sale;

    /** The replica comes after the inventory was opened and stocked, as it may in life. */
    @BeforeEach
    void startPair() {
        primary = shop.server("--appendonly", "yes");
        replica = shop.server();
        replication = shop.proxy(primary);
        front = shop.proxy(primary);
        sale = shop.open(front.uri());
        sale.define("phone", 1000);
        replica.replicaOf(replication.address());
        assertThat(sale.deduct(order("first", "phone", 1))).isInstanceOf(Outcome.Sold.class);
    }

    @Test
    void noAcknowledgedSaleIsLostOrRepeatedWhenTheReplicaIsCutOffAndThePrimaryKilled() throws Exception {
        Inventory hasty = shop.open(front.uri(), SHORT, InventorySettings.defaults());
        Set<String> told = ConcurrentHashMap.newKeySet();
        AtomicBoolean cutOff = new AtomicBoolean();
        Future<?> buyers = inBackground(() -> Race.run(20, buyer -> {
            for (int i = 0; i < 60; i++) {
                if (i == 30) {
                    soon().untilTrue(cutOff);
                }
                Order order = order(buyer + "-" + i, "phone", 1);
                Outcome outcome = soon().pollInSameThread()
                        .ignoreExceptionsInstanceOf(JedisConnectionException.class)
                        .until(() -> hasty.deduct(order), answer -> true);
                if (outcome instanceof Outcome.Sold) {
                    told.add(order.id());
                }
            }
            return buyer;
        }));
        soon().until(() -> told.size() >= 100);
        replication.goSilent();
        cutOff.set(true);
        Inventory onPrimary = shop.open(primary.uri());
        soon().until(() ->
                hasty.stats().lostReplies() >= 20 && onPrimary.level("phone").sold() > told.size() + 1);

        primary.kill();
        replica.promote();
        front.redirect(replica.address());
        buyers.get();

        Inventory survivor = shop.open(replica.uri());
        assertThat(told).hasSize(999).allMatch(id -> survivor.order(id).isPresent());
        assertThat(survivor.level("phone")).isEqualTo(new Level("phone", 0, 0, 1000));
        assertBooksBalance(survivor);
    }

    @Test
    void unreplicatedSaleIsShownToNobodyUntilTheReplicaHasIt() {
        Inventory hasty = shop.open(front.uri(), SHORT, InventorySettings.defaults());
        JournalConsumer ledger = eventually(() -> hasty.journal().consumer("ledger", "one"));
        List<JournalEntry> got = new ArrayList<>();
        replication.holdReplies();

        soon().until(() -> catchThrowable(() -> hasty.deduct(order("o", "phone", 1))) instanceof OutcomeUnknownException
                && sale.level("phone").sold() == 2);
        List<Throwable> failures = Race.run(
                3,
                i -> catchThrowable(() -> {
                    switch (i) {
                        case 0 -> hasty.deduct(order("o", "phone", 1));
                        case 1 -> hasty.order("o");
                        default -> ledger.poll(Duration.ZERO, got::addAll);
                    }
                }));

        assertThat(failures)
                .hasOnlyElementsOfType(JedisConnectionException.class)
                .doesNotContainNull();
        assertThat(got).isEmpty();
        replication.heal();
        assertThat(sale.deduct(order("o", "phone", 1))).isEqualTo(new Outcome.Sold("o"));
        assertThat(shop.own(replica.client()).hexists(key("records"), "oo")).isTrue();
    }

    @Test
    void groupIsRegisteredOnlyOnceTheReplicaHasIt() {
        Inventory hasty = shop.open(front.uri(), SHORT, InventorySettings.defaults());
        replication.holdReplies();

        assertThatThrownBy(() -> hasty.journal().consumer("ledger", "one"))
                .isInstanceOf(JedisConnectionException.class);
    }

    @Test
    void groupThatWasRefusedDoesNotHoldTheJournalBack() {
        Inventory strict =
                shop.open(primary.uri(), PATIENT, InventorySettings.defaults().withMinReplicas(2));

        assertThatThrownBy(() -> strict.journal().consumer("ledger", "one")).isInstanceOf(NotSentException.class);

        assertThat(shop.own(primary.client()).xinfoGroups(key("journal"))).isEmpty();
    }

    @Test
    void withItsReplicaGoneAPrimaryRefusesBeforeItWritesEvenAfterARestart() {
        replica.kill();
        primary.stop();
        primary.restart();
        Inventory fresh = shop.open(primary.uri());

        assertThatThrownBy(() -> fresh.deduct("phone", 1))
                .isInstanceOf(NotSentException.class)
                .hasMessageContaining("min-replicas");

        assertThat(fresh.level("phone").sold()).isEqualTo(1);
        Inventory reckless =
                shop.open(primary.uri(), PATIENT, InventorySettings.defaults().withMinReplicas(0));
        assertThat(reckless.deduct("phone", 1)).isInstanceOf(Outcome.Sold.class);
    }

    @Test
    void promotedReplicaStillWaitsForItsSibling() {
        RedisServer sibling = shop.server();
        sibling.replicaOf(primary.address());
        Inventory strict =
                shop.open(primary.uri(), PATIENT, InventorySettings.defaults().withMinReplicas(2));
        assertThat(strict.deduct("phone", 1)).isInstanceOf(Outcome.Sold.class);
        primary.kill();
        replica.promote();
        Inventory promoted = shop.open(replica.uri());

        assertThatThrownBy(() -> promoted.deduct("phone", 1)).isInstanceOf(NotSentException.class);

        sibling.replicaOf(replica.address());
        assertThat(promoted.deduct("phone", 1)).isInstanceOf(Outcome.Sold.class);
    }

    @Test
    void promotingALaggingReplicaHaltsTheSale() {
        Inventory reckless =
                shop.open(front.uri(), PATIENT, InventorySettings.defaults().withMinReplicas(0));
        replication.refuse();
        reckless.deduct("phone", 1);
        primary.kill();
        replica.promote();
        front.redirect(replica.address());

        assertThat(eventually(reckless::status).state()).isEqualTo(SaleStatus.State.HALTED);
        assertThatThrownBy(() -> shop.open(replica.uri()).deduct("phone", 1))
                .isInstanceOf(InventoryHaltedException.class);
    }
}
