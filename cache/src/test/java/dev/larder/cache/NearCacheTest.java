package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.core.Redis;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import java.time.DayOfWeek;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NearCacheTest extends CacheFixture {

    /** The promised bound, which a test must let pass before it can hold the cache to it. */
    private static final Duration BOUND = Duration.ofSeconds(1);

    @Variant.EachNear
    void servesWithoutRedisAndSeesChangesFromRedisCli(Variant variant) {
        var cache = cache(variant);
        List<Runnable> changes = List.of(() -> cli.del("product:1"), cli::flushAll, () -> cli.pexpire("product:1", 0));
        long price = 1;
        for (Runnable change : changes) {
            warmNear(cache, 1L);
            db.setPrice(1, ++price);
            change.run();
            assertSees(variant, cache, 1, price);
        }
    }

    @Variant.EachNear
    void invalidationThatOvertakesTheReplyIsNotLost(Variant variant) throws Exception {
        Gate decoding = new Gate();
        var cache = closing(variant.apply(CacheAside.builder("product", Long.class, Slow.class))
                .loader(id -> db.find(id).map(product -> new Slow(product.price())))
                .build(client()));
        warmNear(cache, 2L);
        cache.get(1L);
        cli.del("product:2");
        await().until(() -> cache.stats().nearSize() == 0);

        Slow.GATE.set(decoding);
        var read = startUntil(decoding, () -> cache.get(1L));
        assertThat(cache.stats().nearSize()).as("the reservation").isEqualTo(1);
        db.setPrice(1, 2);
        cli.del("product:1");
        await().until(() -> cache.stats().nearSize() == 0);
        decoding.open();

        assertThat(read.result().orElseThrow().price()).isEqualTo(1);
        assertThat(cache.get(1L).orElseThrow().price()).isEqualTo(2);
    }

    /** Holds a reader between Redis's reply and the near cache. */
    record Slow(long price) {
        static final AtomicReference<Gate> GATE = new AtomicReference<>();

        Slow {
            Gate gate = GATE.getAndSet(null);
            try {
                if (gate != null) {
                    gate.pass();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Variant.EachNear
    void entriesDieWithTheListenerAndTrackingResumes(Variant variant) {
        FaultProxy proxy = proxy();
        var cache = cache(variant, client(proxy));
        warmNear(cache, 1L);

        proxy.refuse();
        db.setPrice(1, 2);
        cli.del("product:1");
        proxy.heal();

        warmNear(cache, 2L);
        assertThat(price(cache, 1)).isEqualTo(2);
    }

    @Variant.EachNear
    void silentListenerIsNotTrustedPastTheBound(Variant variant) throws Exception {
        FaultProxy proxy = proxy();
        var cache = cache(variant, client(proxy));
        warmNear(cache, 1L);

        proxy.goSilent();
        db.setPrice(1, 2);
        cli.del("product:1");
        Thread.sleep(BOUND.toMillis());
        var read = start(() -> price(cache, 1));
        proxy.awaitHeld("product:1");
        proxy.heal();

        assertThat(read.result()).isEqualTo(2);
    }

    @Variant.EachNear
    void writerSeesItsOwnInvalidationBeforeTheServerReportsIt(Variant variant) {
        Redis redis = client();
        var writer = cache(variant, redis);
        var twin = cache(variant, redis);
        for (long price = 2; price < 50; price++) {
            warmNear(twin, 1L);
            db.setPrice(1, price);
            writer.invalidate(1L);
            assertThat(price(twin, 1)).isEqualTo(price);
        }
    }

    @Variant.EachNear
    void entryIsNotServedPastItsTtlThoughNoExpiryIsReported(Variant variant) throws Exception {
        // An entry that is kept for stale-if-error expires without being deleted.
        var cache =
                cache(variant, builder -> builder.ttl(Duration.ofMillis(300)).staleIfError(LONG));
        warmNear(cache, 1L);
        db.setPrice(1, 2);

        Thread.sleep(300);

        assertThat(price(cache, 1)).isEqualTo(2);
    }

    @Test
    void cachesShareOneTrackingConnectionWhichEndsWithTheLast() {
        Redis redis = client();
        List<CacheAside<Long, Product>> caches = Stream.of("a:", "b:", "c:")
                .map(prefix -> products().keyPrefix(prefix).nearCache(10).build(redis))
                .toList();
        caches.forEach(cache -> warmNear(cache, 1L));
        await().until(() -> trackingConnections() == 1);

        caches.get(0).close();
        db.setPrice(1, 2);
        cli.del("b:1");
        assertSees(Variant.STRING_NEAR, caches.get(1), 1, 2);
        assertThat(price(caches.get(2), 1)).isEqualTo(1);

        caches.forEach(CacheAside::close);
        await().until(() -> trackingConnections() == 0);
    }

    @Test
    void isBoundedByEntriesAndByBytes() {
        var few = cache(Variant.STRING_NEAR, builder -> builder.nearCache(10));
        var small = cache(Variant.STRING_NEAR, builder -> builder.nearCacheMaxSize(200));

        await().until(() -> {
            ids(100).forEach(id -> List.of(few, small).forEach(cache -> cache.get(id)));
            return few.stats().nearEvictions() > 0 && small.stats().nearEvictions() > 0;
        });

        assertThat(few.stats().nearSize()).isBetween(1L, 10L);
        assertThat(small.stats().nearSize()).isBetween(1L, 5L);
    }

    @Test
    void hotKeyIsNotServedAfterItsInvalidation() {
        var cache = cache(Variant.STRING_NEAR);
        warmNear(cache, 1L);
        heat(cache, 1);

        db.setPrice(1, 2);
        cache.invalidate(1L);

        assertAlwaysCosts(cache, 1, 2);
    }

    @Test
    void hotKeyIsNotServedAfterItsEviction() {
        var cache = cache(Variant.STRING_NEAR, builder -> builder.nearCache(4));
        warmNear(cache, 1L);
        heat(cache, 1);
        for (long other = 2; other <= 100; other += 2) {
            heat(cache, other);
        }

        db.setPrice(1, 2);
        cache.invalidate(1L);

        assertAlwaysCosts(cache, 1, 2);
    }

    @Variant.Each
    void callersCannotCorruptEachOtherThroughAMutableValue(Variant variant) throws Exception {
        Gate gate = new Gate();
        var cache = closing(variant.apply(basket())
                .loader(id -> {
                    gate.pass();
                    return Optional.of(new Basket(new ArrayList<>(List.of("phone"))));
                })
                .build(client()));
        var race =
                start(() -> Race.run(8, i -> cache.get(1L).orElseThrow().items().remove("phone")));
        await().until(() -> cache.stats().misses() == 8);
        gate.open();

        assertThat(race.result()).containsOnly(true);
        if (variant.near) {
            warmNear(cache, 1L);
        }
        cache.get(1L).orElseThrow().items().clear();
        assertThat(cache.get(1L).orElseThrow().items()).containsExactly("phone");
    }

    @Test
    void sharesImmutableValuesAndOthersOnRequest() {
        var products = cache(Variant.STRING_NEAR);
        var baskets = closing(basket().nearCache(10)
                .shareValues()
                .loader(id -> Optional.of(new Basket(List.of())))
                .build(client()));

        await().untilAsserted(() ->
                assertThat(products.get(1L)).containsSame(products.get(1L).orElseThrow()));
        await().untilAsserted(() ->
                assertThat(baskets.get(1L)).containsSame(baskets.get(1L).orElseThrow()));
    }

    @Test
    void keysOfEveryKindAreDroppedWhenReported() {
        assertDropped(CacheAside.builder("day", DayOfWeek.class, Long.class), DayOfWeek.FRIDAY, "day:FRIDAY");
        assertDropped(CacheAside.builder("手机", String.class, Long.class), "a:{b}", "手机:a:{b}");
        assertDropped(
                CacheAside.builder("row", Product.class, Long.class).keyFunction(p -> p.id() + "/" + p.price()),
                Product.priced(1, 2),
                "row:1/2");
    }

    record Basket(List<String> items) {}

    private static CacheBuilder<Long, Basket> basket() {
        return CacheAside.builder("basket", Long.class, Basket.class);
    }

    private static void heat(CacheAside<Long, Product> cache, long id) {
        for (int i = 0; i < 500; i++) {
            cache.get(id);
        }
    }

    private static void assertAlwaysCosts(CacheAside<Long, Product> cache, long id, long price) {
        assertThat(Stream.generate(() -> price(cache, id)).limit(20)).containsOnly(price);
    }

    private <K> void assertDropped(CacheBuilder<K, Long> builder, K key, String redisKey) {
        AtomicLong version = new AtomicLong();
        var cache = closing(
                builder.nearCache(10).loader(any -> Optional.of(version.get())).build(client()));
        warmNear(cache, key);
        version.set(1);

        cli.set(cache.name() + ":no such key", "");
        assertThat(cli.del(redisKey)).isEqualTo(1);

        await().until(() -> cache.get(key).orElseThrow() == 1);
    }

    private long trackingConnections() {
        return cli.clientList()
                .lines()
                .filter(line -> line.matches(".* flags=\\w*t.*"))
                .count();
    }
}
