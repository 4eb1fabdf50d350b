package dev.larder.inventory;

import static dev.larder.inventory.Shop.NAME;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.inBackground;
import static dev.larder.inventory.Shop.key;
import static dev.larder.inventory.Shop.order;
import static dev.larder.inventory.Shop.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.core.Redis;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.Race;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TopologyTest {

    @RegisterExtension
    final Shop shop = new Shop();

    @Test
    void cartsAreAtomicOnEveryShard() {
        Redis redis = shop.connect(shop.own(Deployment.start(Kind.SHARDED)));
        for (String name : List.of("a", "b", "c", "d", "e", "f")) {
            Inventory sale = Inventory.open(redis, name);
            sale.defineAll(List.of(Item.of("phone", 10), Item.of("case", 20)));

            Race.run(20, i -> sale.deduct(order("o" + i, "phone", 1).line("case", 1)));

            assertThat(sale.level("case")).isEqualTo(new Level("case", 10, 0, 10));
            assertBooksBalance(sale);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SENTINEL", "CLUSTER"})
    void saleRunsThroughAFailover(Kind kind) throws Exception {
        Deployment deployment = shop.own(Deployment.startWithReplicas(kind));
        Inventory sale = Inventory.open(shop.connect(deployment), NAME);
        sale.define("phone", 400);
        if (kind == Kind.CLUSTER) {
            sellThrough(sale, "moving", () -> deployment.moveSlot(key("stock")));
            sale.adjust("delivery", "phone", 400);
        }

        sellThrough(sale, "failing", () -> deployment.primaryOf(key("stock")).kill());

        assertBooksBalance(sale);
    }

    /** 500 orders for 400 units, of which some are sent before the fault and some after. */
    private static void sellThrough(Inventory sale, String prefix, Runnable fault) throws Exception {
        long soldBefore = sale.stats().sold();
        AtomicBoolean struck = new AtomicBoolean();
        Future<List<Long>> buyers = inBackground(() -> Race.run(
                10,
                buyer -> IntStream.range(0, 50)
                        .filter(i -> {
                            if (i == 30) {
                                soon().untilTrue(struck);
                            }
                            return sale.deduct(order(prefix + buyer + "-" + i, "phone", 1)) instanceof Outcome.Sold;
                        })
                        .count()));
        soon().until(() -> sale.stats().sold() > soldBefore + 20);
        fault.run();
        struck.set(true);

        assertThat(buyers.get().stream().mapToLong(Long::longValue).sum()).isEqualTo(400);
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 0, 0, soldBefore + 400));
    }
}
