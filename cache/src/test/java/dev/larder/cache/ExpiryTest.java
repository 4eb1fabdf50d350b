package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testkit.Race;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** TTLs, refresh ahead and stale-if-error. Tests age an entry by shortening its TTL in Redis. */
class ExpiryTest extends CacheFixture {

    private static final long MINUTE = 60_000;

    @Variant.Each
    void everyEntryHasAJitteredTtl(Variant variant) {
        cache(variant, builder -> builder.ttl(Duration.ofHours(10))).getAll(ids(50));

        List<Long> minutes =
                ids(50).stream().map(id -> cli.pttl("product:" + id) / MINUTE).toList();

        assertThat(minutes).allMatch(left -> left >= 538 && left <= 600);
        assertThat(Set.copyOf(minutes)).hasSizeGreaterThan(10);
    }

    @Variant.Each
    void absenceIsCachedForTheShorterTtl(Variant variant) {
        var cache = cache(variant);

        assertThat(cache.get(-1L)).isEmpty();
        assertThat(cache.get(-1L)).isEmpty();
        assertThat(cache(variant).get(-1L)).isEmpty();

        assertThat(db.loads()).isEqualTo(1);
        assertThat(cli.pttl("product:-1")).isBetween(1L, 30_000L);
    }

    @Test
    void absenceIsNotCachedIfItsTtlIsZero() {
        assertThat(cache(Variant.STRING, builder -> builder.absentTtl(Duration.ZERO))
                        .get(-1L))
                .isEmpty();

        assertThat(cli.keys("*")).isEmpty();
    }

    @Variant.Each
    void ttlCanBeChosenByValue(Variant variant) {
        var cache = cache(variant, builder -> builder.ttlJitter(0).ttlByValue(p -> Duration.ofHours(p.id() - 2)));

        assertThat(cache.getAll(ids(4))).hasSize(4);

        assertThat(cli.keys("*")).containsOnly("product:3", "product:4");
        assertThat(cli.pttl("product:3")).isBetween(59 * MINUTE, 60 * MINUTE);
        assertThat(cli.pttl("product:4")).isBetween(119 * MINUTE, 120 * MINUTE);
    }

    @Variant.Each
    void tinyTtlNeverGivesEmpty(Variant variant) {
        UnaryOperator<CacheBuilder<Long, Product>> tiny = builder -> builder.ttl(Duration.ofMillis(5));
        var caches = List.of(cache(variant, tiny), cache(variant, tiny));

        Race.run(6, i -> {
            for (int read = 0; read < 100_000 && db.loads() < 20; read++) {
                assertThat(caches.get(i % 2).get(1L)).isPresent();
            }
            return i;
        });

        assertThat(db.loads()).isGreaterThan(1);
    }

    @Variant.Each
    void hitNearExpiryIsRefreshedOnceInTheBackground(Variant variant) throws Exception {
        var a = refreshing(variant);
        var b = refreshing(variant);
        a.get(1L);
        db.setPrice(1, 2);
        Gate gate = db.pauseNextLoad();
        cli.pexpire("product:1", MINUTE);

        assertThat(price(a, 1)).isEqualTo(1);
        gate.awaitReached();
        assertThat(Race.run(8, i -> price(i % 2 == 0 ? a : b, 1))).containsOnly(1L);
        gate.open();

        await().until(() -> price(b, 1) == 2);
        assertThat(cli.pttl("product:1")).isGreaterThan(5 * MINUTE);
        assertThat(db.loads()).isEqualTo(2);
        assertThat(a.stats().refreshes()).isEqualTo(1);
    }

    @Variant.Each
    void refreshThatIsRunningWhenAnInvalidationComesIsDropped(Variant variant) throws Exception {
        var a = refreshing(variant);
        a.get(1L);
        Gate gate = db.pauseNextLoad();
        cli.pexpire("product:1", MINUTE);
        a.get(1L);
        gate.awaitReached();

        db.setPrice(1, 2);
        cache(variant).invalidate(1L);
        cli.configResetStat();
        gate.open();

        await().until(() -> calls("evalsha") > 0);
        assertThat(cli.exists("product:1")).isFalse();
        assertThat(price(a, 1)).isEqualTo(2);
    }

    @Variant.Each
    void failedRefreshKeepsTheValueAndIsTriedAgain(Variant variant) {
        var cache = refreshing(variant);
        cache.getAll(ids(2));
        ids(2).forEach(id -> cli.pexpire("product:" + id, MINUTE));
        db.down = true;

        await().until(() -> cache.getAll(ids(2)).size() == 2 && cache.stats().loadFailures() > 1);
        db.setPrice(2, 2);
        db.down = false;

        await().until(() -> cache.getAll(ids(2)).get(2L).price() == 2);
        assertThat(cache.stats().misses()).isEqualTo(2);
    }

    @Variant.Each
    void expiredValueIsServedOnlyWhileTheLoaderFails(Variant variant) {
        var cache = expired(variant);
        db.setPrice(1, 2);
        db.down = true;

        assertThat(cache.getIfPresent(1L)).isEmpty();
        assertThat(price(cache, 1)).isEqualTo(1);
        assertThat(price(cache, 1)).isEqualTo(1);
        assertThat(cache.stats().staleServed()).isEqualTo(2);

        db.down = false;
        assertThat(price(cache, 1)).isEqualTo(2);
        assertThat(cli.pttl("product:1")).isGreaterThan(65 * MINUTE);
    }

    @Variant.Each
    void expiredKeyIsLoadedOnceWhileOthersWait(Variant variant) throws Exception {
        var a = expired(variant);
        db.setPrice(1, 2);
        Gate gate = db.pauseNextLoad();
        var callers = List.of(startUntil(gate, () -> price(a, 1)), startMiss(a, 1), startMiss(cache(variant), 1));

        gate.open();

        for (var caller : callers) {
            assertThat(caller.result()).isEqualTo(2);
        }
        assertThat(db.loads()).isEqualTo(2);
    }

    @Variant.Each
    void valueInvalidatedDuringTheFailingLoadIsNotServed(Variant variant) throws Exception {
        var a = expired(variant);
        Gate gate = db.pauseNextLoad();
        var read = startUntil(gate, () -> price(a, 1));

        cache(variant).invalidate(1L);
        db.down = true;
        gate.open();

        assertThatThrownBy(read::result).isInstanceOf(LoadFailedException.class);
        assertThatThrownBy(() -> a.get(1L)).isInstanceOf(LoadFailedException.class);
    }

    @Variant.Each
    void clientThatDidNotOptInTellsFreshFromExpired(Variant variant) {
        expired(variant).get(2L);
        db.down = true;

        assertThat(price(cache(variant), 2)).isEqualTo(1);
        assertThatThrownBy(() -> cache(variant).get(1L)).isInstanceOf(LoadFailedException.class);
    }

    private CacheAside<Long, Product> refreshing(Variant variant) {
        return cache(variant, builder -> builder.refreshAhead(Duration.ofMinutes(2)));
    }

    /** Returns a cache in which key 1 has expired, but is still kept. */
    private CacheAside<Long, Product> expired(Variant variant) {
        var cache = cache(variant, builder -> builder.staleIfError(Duration.ofHours(1)));
        cache.get(1L);
        cli.pexpire("product:1", 30 * MINUTE);
        return cache;
    }
}
