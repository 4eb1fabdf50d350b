package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.larder.core.Redis;
import dev.larder.core.SettingsException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names, keys and settings. */
class BuilderTest extends CacheFixture {

    private final Redis redis = client();

    @ParameterizedTest
    @ValueSource(strings = {"", "a:b", "{a}", "larder"})
    void nameThatCouldCollideIsRefused(String name) {
        assertThatThrownBy(() -> CacheAside.builder(name, Long.class, Product.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("\"" + name + "\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "l", "larder", "larder:", "larder:{sale}:", "half\ud83d"})
    void prefixThatCouldCollideIsRefused(String prefix) {
        assertThatThrownBy(() -> products().keyPrefix(prefix).build(redis))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining("larder.caches.product.key-prefix");
    }

    @Test
    void overlappingPrefixesOnOneClientAreRefusedUntilOneIsClosed() {
        var items = texts("item").keyPrefix("item_").build(redis);

        for (var overlapping : List.of(
                texts("item_old"), texts("i").keyPrefix("it"), texts("i").keyPrefix("item_"))) {
            assertThatThrownBy(() -> overlapping.build(redis)).hasMessageContaining("overlaps \"item_\" of cache item");
        }

        items.close();
        assertThat(closing(texts("item_old").build(redis)).get("a")).contains("a");
    }

    @Test
    void clearTakesItsNameLiterally() {
        var starred = closing(texts("a*[b]?\\").build(redis));
        List.of(
                        starred,
                        closing(texts("abx").build(redis)),
                        closing(texts("a*[b]?\\2").build(redis)))
                .forEach(cache -> cache.get("*"));

        starred.clear();

        assertThat(cli.keys("*")).containsOnly("abx:*", "a*[b]?\\2:*");
    }

    @Test
    void anyWellFormedTextIsAKeyOfItsOwn() {
        List<String> keys = List.of("", " ", "?", ":", "{a}", "a\r\nb", "\0", "📱", "x".repeat(4096));
        var cache = closing(texts("text").build(redis));

        cache.getAll(keys);

        assertThat(cache.getAll(keys).values()).containsExactlyElementsOf(keys);
        assertThat(cli.dbSize()).isEqualTo(keys.size());
    }

    @Test
    void badKeyIsRefusedBeforeAnythingHappens() {
        var cache = closing(texts("text").build(redis));

        assertThatThrownBy(() -> cache.getAll(List.of("a", "\ud83d"))).hasMessageContaining("surrogate");
        assertThatThrownBy(() -> cache.get("x".repeat(4097))).hasMessageContaining("the limit is 4096");
        assertThatThrownBy(() -> cache.invalidate(null)).hasMessageContaining("must not be null");
        assertThatThrownBy(() -> cache.update(List.of("a", "\ud83d"), () -> cli.set("ran", "")))
                .isInstanceOf(IllegalArgumentException.class);
        assertThat(cli.keys("*")).isEmpty();
    }

    @Test
    void keyWithoutAStableTextNeedsAFunction() {
        var builder =
                CacheAside.builder("pair", int[].class, Integer.class).bulkLoader(keys -> Map.of(new int[] {1, 2}, 3));
        assertThatThrownBy(() -> builder.build(redis)).hasMessageContainingAll("int[]", "keyFunction");

        var cache = closing(builder.keyFunction(Arrays::toString).build(redis));

        assertThat(cache.get(new int[] {1, 2})).contains(3);
        assertThat(cli.keys("*")).containsOnly("pair:[1, 2]");
    }

    @Test
    void settingsComeFromHoconAndTheLastWordCounts() {
        Config section = ConfigFactory.parseString("ttl = 2h, ttl-jitter = 0, layout = hash, key-prefix = item_");

        closing(products().ttl(Duration.ofHours(1)).configure(section).build(redis))
                .get(1L);
        closing(products().configure(section).ttl(Duration.ofHours(3)).build(redis))
                .get(2L);

        assertThat(cli.hget("item_1", "name")).isEqualTo("Phone 1");
        assertThat(cli.ttl("item_1")).isBetween(7_100L, 7_200L);
        assertThat(cli.ttl("item_2")).isBetween(10_700L, 10_800L);
    }

    @Test
    void everyBadSettingIsNamed() {
        Config section = ConfigFactory.parseString("ttl = 600, layout = list, near-cache.max-entrys = 5");

        assertThatThrownBy(() ->
                        products().configure(section).maxConcurrentLoads(0).build(redis))
                .isInstanceOf(SettingsException.class)
                .hasMessageContainingAll(
                        "larder.caches.product.ttl must be a duration with a unit",
                        "layout must be one of string, hash",
                        "max-concurrent-loads",
                        "max-entrys is not a setting");
    }

    @Test
    void incompleteOrContradictoryCacheIsRefused() {
        assertThatThrownBy(() -> CacheAside.builder("a", Long.class, Long.class).build(redis))
                .hasMessageContaining("needs a loader");
        assertThatThrownBy(() -> texts("a").hashLayout().build(redis)).hasMessageContaining("JSON objects");
    }

    @Test
    void closedCacheRefusesCalls() {
        var cache = cache(Variant.STRING_NEAR, redis);
        warmNear(cache, 1L);

        cache.close();

        assertThatThrownBy(() -> cache.get(1L)).hasMessage("Cache product is closed");
        assertThatThrownBy(() -> cache.invalidate(1L)).isInstanceOf(IllegalStateException.class);
        assertThat(redis.exists("product:1")).isTrue();
    }

    private static CacheBuilder<String, String> texts(String name) {
        return CacheAside.builder(name, String.class, String.class).loader(Optional::of);
    }

    @Test
    void primitiveKeyTypeIsItsWrapper() {
        var cache = closing(CacheAside.builder("product", long.class, Product.class)
                .loader(db::find)
                .build(client()));

        assertThat(cache.get(7L)).contains(Product.priced(7, 1));
        assertThat(cli.keys("*")).containsExactly("product:7");
    }
}
