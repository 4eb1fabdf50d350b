package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BulkTest extends CacheFixture {

    @Variant.Each
    void loadsOnlyTheMissesOnceAndKeepsTheOrder(Variant variant) {
        var cache = cache(variant);
        warm(variant, cache, 2);
        List<Long> asked = List.of(5L, 2L, -1L, 9L, 5L, 3L);

        assertThat(cache.getAll(asked).keySet()).containsExactly(5L, 2L, 9L, 3L);
        assertThat(cache.getAll(asked).values()).extracting(Product::id).containsExactly(5L, 2L, 9L, 3L);

        assertThat(db.bulkLoads).containsExactly(Set.of(5L, -1L, 9L, 3L));
        assertThat(cache.getAll(List.of())).isEmpty();
    }

    @Test
    void warmBulkReadIsOneCommand() {
        var cache = cache(Variant.STRING);
        cache.getAll(ids(50));
        cli.configResetStat();

        assertThat(cache.getAll(ids(50))).hasSize(50);

        assertThat(List.of(calls("mget"), calls("get"), calls("evalsha"))).containsExactly(1L, 0L, 0L);
    }

    @Variant.Each
    void warmBulkReadIsOneRoundTrip(Variant variant) throws Exception {
        cache(variant).getAll(ids(50));
        FaultProxy proxy = proxy();
        var cache = cache(variant, client(proxy));
        cache.get(51L);
        FaultProxy.Watch last = proxy.watch("product:50");
        proxy.holdReplies();

        var read = start(() -> cache.getAll(ids(50)));
        await().until(() -> last.forwarded() == (variant.near ? 2 : 1));
        proxy.heal();

        assertThat(read.result()).hasSize(50);
    }

    @Variant.Each
    void overlappingBulkReadsFinishAndLoadEachKeyOnce(Variant variant) {
        var caches = List.of(cache(variant), cache(variant));

        var results = Race.run(12, i -> {
            List<Long> asked = new ArrayList<>(ids(600));
            Collections.rotate(asked, 50 * i);
            return caches.get(i % 2).getAll(asked).size();
        });

        assertThat(results).containsOnly(600);
        assertThat(db.bulkLoads.stream().flatMap(Set::stream)).doesNotHaveDuplicates();
    }

    @Variant.Each
    void bulkReadLoadsItsOwnKeysBeforeItWaitsForOthers(Variant variant) throws Exception {
        var a = cache(variant);
        var b = cache(variant);
        Gate gate = db.pauseNextLoad();
        startUntil(gate, () -> a.getAll(List.of(1L, 2L)));

        var second = start(() -> b.getAll(ids(4)));
        await().until(() -> a.getIfPresent(4L).isPresent());
        gate.open();

        assertThat(second.result()).hasSize(4);
        assertThat(db.bulkLoads).containsExactly(Set.of(1L, 2L), Set.of(3L, 4L));
    }

    @Test
    void eitherLoaderAloneServesBothKindsOfRead() {
        var single = closing(CacheAside.builder("single", Long.class, Product.class)
                .loader(db::find)
                .build(client()));
        var bulk = closing(CacheAside.builder("bulk", Long.class, Product.class)
                .bulkLoader(db::findAll)
                .build(client()));

        assertThat(single.getAll(List.of(2L, -1L, 1L)).keySet()).containsExactly(2L, 1L);
        assertThat(bulk.get(1L)).contains(Product.priced(1, 1));
        assertThat(bulk.get(-1L)).isEmpty();
    }

    @Test
    void keysThatWereNotAskedForAreNotStored() {
        var cache = cache(Variant.STRING, builder -> builder.bulkLoader(ids -> db.findAll(Set.of(1L, 2L, 3L))));

        assertThat(cache.getAll(ids(2))).containsOnlyKeys(1L, 2L);
        assertThat(cli.exists("product:3")).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"STRING", "HASH_NEAR"})
    void tenThousandKeysAreReadUpdatedAndCleared(Variant variant) {
        var cache = cache(variant);

        assertThat(cache.getAll(ids(10_000))).hasSize(10_000);
        assertThat(cache.getAll(ids(10_000))).hasSize(10_000);
        assertThat(db.loads()).isEqualTo(1);

        cache.update(ids(5_000), () -> {});
        assertThat(cli.dbSize()).isEqualTo(5_000);
        cli.configResetStat();
        cache.clear();
        assertThat(cli.dbSize()).isZero();
        assertThat(calls("keys")).isZero();
    }
}
