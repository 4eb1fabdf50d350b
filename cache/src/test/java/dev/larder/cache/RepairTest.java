package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testkit.Race;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import tools.jackson.core.type.TypeReference;

/** An entry that cannot be trusted is replaced by one load. */
class RepairTest extends CacheFixture {

    record Old(long id, String name) {}

    static final class Bean {
        public long id;
        public String name;
        public long price = 7;
    }

    @Variant.Each
    void damagedEntryIsRepairedByOneLoadAndCounted(Variant variant) {
        var caches = List.of(cache(variant), cache(variant));
        List<Consumer<String>> damages = List.of(
                key -> truncate(variant, key),
                key -> cli.set(key, ""),
                key -> cli.set(key, "{\"id\":1,\"name\":\"Phone\",\"price\":9}"),
                key -> cli.set(key, "value 12"),
                key -> replace(key, () -> cli.rpush(key, "a")),
                key -> replace(key, () -> cli.hset(key, "price", "9")));

        for (int i = 0; i < damages.size(); i++) {
            long id = i + 1L;
            caches.get(0).get(id);
            damages.get(i).accept("product:" + id);

            assertThat(Race.run(8, caller -> caches.get(caller % 2).get(id)))
                    .containsOnly(Optional.of(Product.priced(id, 1)));

            assertThat(db.loads()).isEqualTo(2 * id);
            assertThat(caches.stream()
                            .mapToLong(cache -> cache.stats().corrupt())
                            .sum())
                    .isEqualTo(id);
        }
    }

    @Variant.Each
    void leaseThatNeverExpiresAndMarkWithoutWritersAreReplaced(Variant variant) {
        cli.set("product:1", "lease abc");
        cli.set("product:2", "mark abc");
        cli.rpush("product:3", "a");
        var cache = cache(variant);

        assertThat(cache.getAll(ids(3))).hasSize(3);

        assertThat(cache.stats().fills()).isEqualTo(3);
    }

    @Variant.Each
    void entryThatLacksANewPropertyIsReloadedNotDefaulted(Variant variant) {
        var old = closing(variant.apply(CacheAside.builder("product", Long.class, Old.class))
                .loader(id -> Optional.of(new Old(id, "Old")))
                .build(client()));
        old.getAll(ids(2));
        var records = cache(variant);
        var beans = closing(variant.apply(CacheAside.builder("product", Long.class, Bean.class))
                .loader(id -> {
                    Bean bean = new Bean();
                    bean.price = 1;
                    return Optional.of(bean);
                })
                .build(client()));

        assertThat(price(records, 1)).isEqualTo(1);
        assertThat(beans.get(2L).orElseThrow().price).isEqualTo(1);

        assertThat(List.of(records.stats().corrupt(), beans.stats().corrupt())).containsOnly(1L);
        assertThat(old.get(1L)).as("an older class reads a newer entry").contains(new Old(1, "Phone 1"));
    }

    @Test
    void hashWithoutOneOfItsFieldsIsReloaded() {
        var cache = closing(CacheAside.builder("stock", Long.class, new TypeReference<Map<String, Long>>() {})
                .hashLayout()
                .loader(id -> Optional.of(Map.of("red", 1L, "blue", 2L)))
                .build(client()));
        cache.get(1L);
        cli.hdel("stock:1", "red");

        assertThat(cache.get(1L).orElseThrow()).hasSize(2);
    }

    private void truncate(Variant variant, String key) {
        if (variant.hash) {
            cli.hset(key, "name", "Pho");
        } else {
            String entry = cli.get(key);
            cli.set(key, entry.substring(0, entry.length() - 3));
        }
    }

    private void replace(String key, Runnable write) {
        cli.del(key);
        write.run();
    }
}
