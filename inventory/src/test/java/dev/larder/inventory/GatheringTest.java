package dev.larder.inventory;

import static dev.larder.inventory.Shop.NAME;
import static dev.larder.inventory.Shop.PATIENT;
import static dev.larder.inventory.Shop.inBackground;
import static dev.larder.inventory.Shop.order;
import static dev.larder.inventory.Shop.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.Redis;
import dev.larder.testkit.FaultProxy;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GatheringTest extends SharedServerTest {

    private FaultProxy proxy;
    private Redis client;
    private Inventory far;

    @BeforeEach
    void connectThroughProxy() {
        sale.defineAll(List.of(Item.of("phone", 100), Item.of("console", 100).limitPerCustomer(1)));
        sale.deduct(order("taken", "console", 1).customer("c"));
        proxy = shop.proxy(server);
        client = shop.connect(proxy.uri(), PATIENT);
        far = Inventory.open(client, NAME, InventorySettings.defaults().withMaxQueued(20));
    }

    @Test
    void badOrderInABatchFailsAlone() throws Exception {
        blockSenders();
        long batches = far.stats().batches();
        Future<Outcome> reused = queue(order("taken", "phone", 1));
        Future<Outcome> anonymous = queue(order("anonymous", "console", 1));
        Future<Outcome> unknown = queue(order("unknown", "x", 1));
        List<Future<Outcome>> good = IntStream.range(0, 10)
                .mapToObj(i -> queue(order("good" + i / 2, "phone", 1)))
                .toList();

        proxy.heal();

        assertThatThrownBy(reused::get).hasCauseInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(anonymous::get).hasCauseInstanceOf(IllegalArgumentException.class);
        assertThat(unknown.get()).isInstanceOf(Outcome.UnknownSku.class);
        for (Future<Outcome> outcome : good) {
            assertThat(outcome.get()).isInstanceOf(Outcome.Sold.class);
        }
        assertThat(sale.level("phone").sold()).isEqualTo(5);
        assertThat(far.stats().batches() - batches).isLessThan(10);
    }

    @Test
    void callerInterruptedInTheQueueIsNeverSentAndFailsNobodyElse() throws Exception {
        blockSenders();
        FutureTask<Throwable> call = interruptible(order("impatient", "phone", 1));
        Thread caller = new Thread(call);
        caller.start();
        soon().until(() -> far.stats().queued() == 1);
        Future<Outcome> other = queue(order("patient", "phone", 1));
        var sent = proxy.watch("impatient");

        caller.interrupt();

        assertThat(call.get()).isInstanceOf(NotSentException.class);
        proxy.heal();
        assertThat(other.get()).isEqualTo(new Outcome.Sold("patient"));
        assertThat(sent.forwarded()).isZero();
    }

    @Test
    void orderAbandonedInFlightCannotContradictALaterAnswer() throws Exception {
        var first = proxy.stallNextRequest("first");
        var second = proxy.stallNextRequest("second");
        Future<Outcome> one = inBackground(() -> far.deduct(order("first", "phone", 1)));
        Future<Outcome> two = inBackground(() -> far.deduct(order("second", "phone", 1)));
        first.awaitHeld();
        second.awaitHeld();
        var stalled = proxy.stallNextRequest("abandoned");
        FutureTask<Throwable> call = interruptible(order("abandoned", "phone", 1));
        Thread caller = new Thread(call);
        caller.start();
        stalled.awaitHeld();

        caller.interrupt();

        assertThat(call.get()).isInstanceOf(OutcomeUnknownException.class);
        assertThat(far.order("abandoned")).isEmpty();
        List.of(stalled, first, second).forEach(FaultProxy.Stall::release);
        assertThat(List.of(one.get(), two.get())).hasOnlyElementsOfType(Outcome.Sold.class);
        assertThat(sale.order("abandoned")).isEmpty();
    }

    @Test
    void fullQueueRefusesAtOnce() {
        blockSenders();
        IntStream.range(0, 20)
                .forEach(i -> assertThat(queue(order("o" + i, "phone", 1))).isNotDone());

        assertThatThrownBy(() -> far.deduct("phone", 1))
                .isInstanceOf(NotSentException.class)
                .hasMessageContaining("max-queued");
    }

    @Test
    void closingTheClientEndsQueuedCallsAndLaterOnes() {
        blockSenders();
        Future<Outcome> queued = queue(order("o", "phone", 1));

        client.close();

        assertThatThrownBy(queued::get).isInstanceOf(ExecutionException.class);
        assertThatIllegalStateException().isThrownBy(() -> far.deduct("phone", 1));
        assertThat(sale.level("phone").sold()).isZero();
    }

    @Test
    void openingAgainSharesTheQueue() {
        assertThat(Inventory.open(client, NAME, InventorySettings.defaults().withMaxQueued(20)))
                .isSameAs(far);
    }

    /** Occupies the two lone callers' places and all four senders with calls whose replies are held. */
    private void blockSenders() {
        proxy.holdReplies();
        for (int i = 1; i <= 6; i++) {
            int batches = i;
            assertThat(inBackground(() -> far.confirm("blocker"))).isNotNull();
            soon().until(() -> far.stats().batches() == batches);
            long taken = System.nanoTime();
            soon().until(() -> System.nanoTime() - taken > 2_000_000); // Now the round trip counts as slow.
        }
    }

    private Future<Outcome> queue(Order order) {
        int before = far.stats().queued();
        Future<Outcome> outcome = inBackground(() -> far.deduct(order));
        soon().until(() -> far.stats().queued() > before);
        return outcome;
    }

    private FutureTask<Throwable> interruptible(Order order) {
        return new FutureTask<>(() -> {
            Throwable failure = catchThrowable(() -> far.deduct(order));
            assertThat(Thread.currentThread().isInterrupted()).isTrue();
            return failure;
        });
    }
}
