package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testkit.Race;
import dev.larder.testkit.Threads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.params.SetParams;

/** Who loads a cold key, and what becomes of those who wait. */
class LoadingTest extends CacheFixture {

    @Variant.Each
    void twoClientsWithHundredThreadsEachCauseOneLoad(Variant variant) throws Exception {
        var caches = List.of(cache(variant), cache(variant));
        Gate gate = db.pauseNextLoad();
        var race = start(() -> Race.run(200, Threads.virtualIfAvailable(), i -> price(caches.get(i % 2), 1)));

        await().until(() -> caches.stream().allMatch(cache -> cache.stats().misses() == 100));
        gate.open();

        assertThat(race.result()).hasSize(200).containsOnly(1L);
        assertThat(db.loads()).isEqualTo(1);
    }

    @Variant.Each
    void instantLoaderStillRunsOnceForEachKey(Variant variant) {
        var caches = List.of(cache(variant), cache(variant));

        Race.run(16, i -> ids(40).stream().map(caches.get(i % 2)::get).toList());

        assertThat(db.loads()).isEqualTo(40);
    }

    @Variant.Each
    void stalledHolderIsReplacedAndLaterOverwritesNothing(Variant variant) throws Exception {
        var a = cache(variant, builder -> builder.lease(Duration.ofMillis(200)));
        var b = cache(variant);
        Gate gate = db.pauseNextLoad();
        var stalled = startUntil(gate, () -> price(a, 1));
        db.setPrice(1, 2);

        assertThat(price(b, 1)).isEqualTo(2);
        gate.open();

        assertThat(stalled.result()).isEqualTo(1);
        assertThat(price(a, 1)).isEqualTo(2);
    }

    @Variant.Each
    void otherKeysNeverWaitForALease(Variant variant) throws Exception {
        var a = cache(variant);
        var b = cache(variant);
        startUntil(db.pauseNextLoad(), () -> price(a, 1));
        var waiter = startMiss(b, 1);

        assertThat(price(a, 2)).isEqualTo(1);
        assertThat(price(b, 3)).isEqualTo(1);
        assertThat(waiter.task().isDone()).isFalse();
    }

    @Test
    void readerGivesUpOnALeaseThatOutlastsItsOwnPatience() {
        cli.set("product:1", "lease dead-1", SetParams.setParams().px(LONG.toMillis()));
        var cache = cache(Variant.STRING, builder -> builder.lease(Duration.ofMillis(50)));

        assertThat(price(cache, 1)).isEqualTo(1);
        assertThat(cli.get("product:1")).isEqualTo("lease dead-1");
    }

    @Test
    void threadsDoNotWaitForAStalledLoadOfTheirOwnProcessBeyondItsLease() throws Exception {
        var cache = cache(Variant.STRING, builder -> builder.lease(Duration.ofMillis(100)));
        startUntil(db.pauseNextLoad(), () -> price(cache, 1));
        db.setPrice(1, 2);

        assertThat(price(cache, 1)).isEqualTo(2);
    }

    @Variant.Each
    void failureReachesLocalWaitersAndIsNotCached(Variant variant) throws Exception {
        var cache = cache(variant);
        Gate gate = db.pauseNextLoad();
        var owner = startUntil(gate, () -> price(cache, 1));
        var waiter = startMiss(cache, 1);
        db.down = true;
        gate.open();

        for (var caller : List.of(owner, waiter)) {
            assertThatThrownBy(caller::result)
                    .isInstanceOf(LoadFailedException.class)
                    .hasMessageContaining("product:1")
                    .hasCauseInstanceOf(SQLException.class);
        }
        assertThat(cli.keys("*")).isEmpty();
        db.down = false;
        assertThat(price(cache, 1)).isEqualTo(1);
        assertThat(cache.stats().loadFailures()).isEqualTo(1);
    }

    @Variant.Each
    void interruptedLoaderHandsOverToThoseWhoWait(Variant variant) throws Exception {
        var a = cache(variant);
        var owner = startUntil(db.pauseNextLoad(), () -> {
            assertThatThrownBy(() -> a.get(1L)).hasCauseInstanceOf(InterruptedException.class);
            return Thread.interrupted();
        });
        var local = startMiss(a, 1);
        var remote = startMiss(cache(variant), 1);

        owner.thread().interrupt();

        assertThat(owner.result()).as("its flag").isTrue();
        assertThat(List.of(local.result(), remote.result())).containsOnly(1L);
        assertThat(db.loads()).isEqualTo(2);
    }

    @Test
    void interruptedWaitersLeaveTheOthersWaiting() throws Exception {
        var a = cache(Variant.STRING);
        var b = cache(Variant.STRING);
        Gate gate = db.pauseNextLoad();
        startUntil(gate, () -> price(a, 1));
        var interrupted = List.of(startMiss(a, 1), startMiss(b, 1));
        var patient = startMiss(b, 1);

        for (var caller : interrupted) {
            caller.thread().interrupt();
            assertThatThrownBy(caller::result).hasCauseInstanceOf(InterruptedException.class);
        }
        gate.open();

        assertThat(patient.result()).isEqualTo(1);
        assertThat(db.loads()).isEqualTo(1);
    }

    @Test
    void interruptedReaderOpensNoBreaker() {
        var cache = cache(Variant.STRING);
        cache.get(1L);

        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> cache.get(1L)).isInstanceOf(LoadFailedException.class);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(cache.getIfPresent(1L)).isPresent();
    }

    @Variant.Each
    void loaderThatReturnsNullOrThrowsAnErrorLeavesNoLease(Variant variant) {
        var nulls = cache(variant, builder -> builder.loader(id -> null).bulkLoader(ids -> null));
        var errors = cache(
                variant,
                builder -> builder.maxConcurrentLoads(1).loader(id -> {
                    throw new StackOverflowError();
                }));

        assertThatThrownBy(() -> nulls.get(1L)).hasMessageContaining("Optional.empty()");
        assertThatThrownBy(() -> nulls.getAll(ids(3))).hasMessageContaining("bulk loader returned null");
        assertThatThrownBy(() -> errors.get(1L)).isInstanceOf(StackOverflowError.class);
        assertThatThrownBy(() -> errors.get(2L)).isInstanceOf(StackOverflowError.class);
        assertThat(cli.keys("*")).isEmpty();
    }

    @Variant.Each
    void loaderMayReadOtherKeysButNotItsOwn(Variant variant) {
        AtomicReference<CacheAside<Long, Product>> self = new AtomicReference<>();
        Map<Long, Long> parents = Map.of(3L, 2L, 2L, 1L, 7L, 8L, 8L, 7L);
        self.set(cache(
                variant,
                builder -> builder.maxConcurrentLoads(1)
                        .loader(id -> parents.containsKey(id) ? self.get().get(parents.get(id)) : db.find(id))));

        assertThat(self.get().get(3L)).contains(Product.priced(1, 1));
        assertThatThrownBy(() -> self.get().get(7L))
                .rootCause()
                .hasMessageContaining("product:7, which it is itself loading");
        assertThat(cli.keys("*")).containsOnly("product:1", "product:2", "product:3");
    }

    @Test
    void loaderDoesNotWaitForALoadThatIsQueuedBehindIt() throws Exception {
        AtomicReference<CacheAside<Long, Product>> self = new AtomicReference<>();
        Gate gate = new Gate();
        self.set(cache(
                Variant.STRING,
                builder -> builder.maxConcurrentLoads(1).maxLoadWait(LONG).loader(id -> {
                    if (id == 1) {
                        return db.find(id);
                    }
                    gate.pass();
                    return self.get().get(1L);
                })));
        var child = startUntil(gate, () -> price(self.get(), 2));
        var parent = startMiss(self.get(), 1);

        gate.open();

        assertThat(List.of(child.result(), parent.result())).containsOnly(1L);
    }

    @Test
    void readThatGetsNoTurnFailsClearlyAndLeavesNoLease() throws Exception {
        var cache =
                cache(Variant.STRING, builder -> builder.maxConcurrentLoads(1).maxLoadWait(Duration.ofMillis(20)));
        startUntil(db.pauseNextLoad(), () -> price(cache, 1));

        assertThatThrownBy(() -> cache.get(2L))
                .isInstanceOf(LoadRejectedException.class)
                .hasMessageContainingAll("product:2", "20 ms", "1 loads running");

        assertThat(cli.exists("product:2")).isFalse();
        assertThat(cache.stats().loadsRejected()).isEqualTo(1);
    }

    @Variant.Each
    void getIfPresentNeitherLoadsNorWaits(Variant variant) throws Exception {
        var cache = cache(variant);
        assertThat(cache.getIfPresent(1L)).isEmpty();
        assertThat(cli.keys("*")).isEmpty();

        startUntil(db.pauseNextLoad(), () -> price(cache, 1));

        assertThat(cache.getIfPresent(1L)).isEmpty();
        assertThat(db.loads()).isEqualTo(1);
    }

    @Test
    void hitIsOneGetAndMissIsThreeCommands() {
        var cache = cache(Variant.STRING);
        cache.get(2L);
        cli.configResetStat();

        cache.get(1L);
        assertThat(List.of(calls("get"), calls("evalsha"))).containsExactly(1L, 1L);
        cli.configResetStat();
        cache.get(1L);

        assertThat(cli.info("commandstats").lines().filter(line -> line.matches("cmdstat_(?!config).*")))
                .singleElement()
                .asString()
                .startsWith("cmdstat_get:calls=1,");
    }

    @Test
    void errorAfterTheLoadLeavesNoLease() {
        var cache = cache(
                Variant.STRING,
                builder -> builder.ttlByValue(product -> {
                    throw new NoClassDefFoundError("Tariff");
                }));

        assertThatThrownBy(() -> cache.getAll(ids(3))).isInstanceOf(NoClassDefFoundError.class);

        assertThat(cli.keys("*")).isEmpty();
    }

    @Test
    void readersWhoCannotBeGivenACopyLoadSideBySide() throws Exception {
        Gate first = new Gate();
        CountDownLatch sideBySide = new CountDownLatch(3);
        AtomicInteger loads = new AtomicInteger();
        var cache = closing(CacheAside.builder("untyped", Long.class, Object.class)
                .lease(LONG)
                .loader(id -> {
                    if (loads.incrementAndGet() == 1) {
                        first.pass();
                    } else {
                        sideBySide.countDown();
                        sideBySide.await();
                    }
                    return Optional.of(id); // A Long in an Object cannot be stored.
                })
                .build(client()));
        startUntil(first, () -> cache.get(1L));
        var waiters = ids(3).stream().map(i -> start(() -> cache.get(1L))).toList();
        await().until(() -> cache.stats().misses() == 4 && waiters.stream().allMatch(Caller::isWaitingForLoad));

        first.open();

        for (var waiter : waiters) {
            assertThat(waiter.result()).contains(1L);
        }
    }
}
