package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.larder.core.Redis;
import dev.larder.testkit.RedisServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import tools.jackson.core.type.TypeReference;

/** Runs what docs/cache.md shows. */
class ManualTest extends CacheFixture {

    record Banner(long id, String title) {}

    record Item(long id, String name, BigDecimal price) {}

    record Page(String query, int number) {}

    private final Redis redis = client();

    @Test
    void readingAndWriting() {
        CacheAside<Long, Product> products = CacheAside.builder("product", Long.class, Product.class)
                .ttl(Duration.ofMinutes(10))
                .loader(id -> db.find(id))
                .bulkLoader(ids -> db.findAll(ids))
                .build(redis);

        Optional<Product> one = products.get(42L);
        Map<Long, Product> page = products.getAll(List.of(42L, 43L, 44L));
        products.update(List.of(42L), () -> db.setPrice(42L, 5999));

        assertThat(one).contains(Product.priced(42, 1));
        assertThat(page).hasSize(3);
        assertThat(price(products, 42)).isEqualTo(5999);
        assertThat(cli.get("product:42"))
                .matches("value [0-9a-f]{1,8} \\d+ 0 40 \\{\"id\":42,\"name\":\"Phone 42\",\"price\":5999}");

        MeterRegistry registry = new SimpleMeterRegistry();
        new CacheMetrics(products).bindTo(registry);

        assertThat(count(registry, "cache.gets", "result", "hit")).isEqualTo(1);
        assertThat(count(registry, "cache.gets", "result", "miss")).isEqualTo(4);
        assertThat(count(registry, "cache.puts", "cache", "product")).isEqualTo(4);
        assertThat(count(registry, "cache.load", "result", "success")).isEqualTo(3);
        assertThat(count(registry, "larder.cache.invalidations")).isEqualTo(1);
        assertThat(products.stats().hitRate()).isEqualTo(0.2);
    }

    @Test
    void movingABanner() {
        Carousel carousel = new Carousel();
        CacheAside<String, List<Banner>> banners = CacheAside.builder(
                        "banners", String.class, new TypeReference<List<Banner>>() {})
                .loader(category -> Optional.of(carousel.findIn(category)))
                .build(redis);
        assertThat(banners.get("home").orElseThrow()).hasSize(1);
        assertThat(banners.get("sale").orElseThrow()).isEmpty();

        banners.update(List.of("sale"), update -> {
            update.add(carousel.lockAndGetCategory(7)); // known only inside the transaction
            carousel.moveAndCommit(7, "sale");
        });

        assertThat(banners.get("home").orElseThrow()).isEmpty();
        assertThat(banners.get("sale").orElseThrow()).containsExactly(new Banner(7, "Black Friday"));
    }

    @Test
    void hashesFromConfiguration() {
        Config config = ConfigFactory.parseString("""
                larder.caches.item {
                  key-prefix = item_
                  layout = hash
                  ttl = 1h
                  near-cache.max-entries = 10000
                }
                """);
        Loader<Long, Item> findItem = id -> Optional.of(new Item(id, "4K TV", new BigDecimal("599.90")));
        CacheAside<Long, Item> items = CacheAside.builder("item", Long.class, Item.class)
                .configure(config.getConfig("larder.caches.item"))
                .loader(findItem)
                .build(redis);

        items.get(7L);

        assertThat(cli.hgetAll("item_7"))
                .containsAllEntriesOf(Map.of("id", "7", "name", "4K TV", "price", "599.90"))
                .containsOnlyKeys("id", "name", "price", "@entry");
        assertThat(cli.hget("item_7", "@entry")).matches("value \\w+ \\d+ 0 23");
    }

    @Test
    void textUnderCompoundKeys() {
        CacheAside<Page, String> pages = CacheAside.builder("search", Page.class, String.class)
                .keyFunction(page -> page.number() + ":" + page.query())
                .codec(Codec.text())
                .loader(page -> Optional.of(render(page)))
                .build(redis);

        pages.get(new Page("tv", 2));

        assertThat(cli.get("search:2:tv")).endsWith(" 11 <h1>tv</h1>");
    }

    @Test
    void documentedPermissionsAreEnough() {
        RedisServer own = closing(RedisServer.start());
        String rules =
                "on >secret ~product:* +info +get +mget +hgetall +pttl +set +evalsha +eval +getrange +type +exists"
                        + " +hget +hset +pexpire +unlink +time +scan +client|tracking";
        own.call(jedis -> jedis.aclSetUser("shop", rules.split(" ")));
        URI uri = URI.create("redis://shop:secret@" + own.address());

        for (Variant variant : Variant.values()) {
            var cache = cache(variant, client(uri, LONG), builder -> builder.staleIfError(LONG));
            cache.getAll(ids(3));
            warm(variant, cache, 4);
            own.call(jedis -> jedis.pexpire("product:3", 60_000));
            cache.get(3L);
            assertThat(cache.update(ids(2), () -> {}).isDone()).isTrue();
            cache.clear();

            assertThat(cache.stats().fills()).isEqualTo(5);
            assertThat(own.call(Jedis::dbSize)).isZero();
        }
    }

    private static double count(MeterRegistry registry, String name, String... tags) {
        return registry.get(name).tags(tags).functionCounter().count();
    }

    private static String render(Page page) {
        return "<h1>" + page.query() + "</h1>";
    }

    private static final class Carousel {
        private final Map<Long, String> categories = new HashMap<>(Map.of(7L, "home"));

        List<Banner> findIn(String category) {
            return categories.keySet().stream()
                    .filter(id -> categories.get(id).equals(category))
                    .map(id -> new Banner(id, "Black Friday"))
                    .toList();
        }

        String lockAndGetCategory(long id) {
            return categories.get(id);
        }

        void moveAndCommit(long id, String category) {
            categories.put(id, category);
        }
    }
}
