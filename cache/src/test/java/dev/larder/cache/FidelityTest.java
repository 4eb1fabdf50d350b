package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonManagedReference;
import dev.larder.core.Redis;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import tools.jackson.core.type.TypeReference;

/** A value that JSON would change is not cached, and one that only looks as if it might is. */
class FidelityTest extends CacheFixture {

    record Row(Timestamp created, Date changed) {}

    record Formatted(@JsonFormat(pattern = "yyyy-MM-dd") Date day) {}

    static class Article {
        long price = 100;
    }

    static final class Book extends Article {
        String author = "Li";
    }

    static final class Bargain {
        long price = 100;

        public long getPrice() {
            return price / 2;
        }
    }

    static final class WithoutCreator {
        final long sum;

        WithoutCreator(long one, long other) {
            sum = one + other;
        }
    }

    static final class Cart {
        @JsonManagedReference
        List<Line> lines = new ArrayList<>();

        @JsonIgnore
        int views;

        @JsonIgnore
        List<Line> history = new ArrayList<>();
    }

    static final class Line {
        @JsonBackReference
        Cart cart;

        int quantity = 2;
    }

    private static final Timestamp PRECISE = Timestamp.valueOf("2026-11-27 09:00:00.123456");

    private final Redis redis = client();

    @Test
    void numberThatWouldComeBackAsAnotherTypeIsNotCached() {
        assertNotCached(new TypeReference<Map<String, Object>>() {}, Map.of("id", 7L));
        assertNotCached(new TypeReference<List<Object>>() {}, List.of(new BigDecimal("59.90")));
        assertNotCached(new TypeReference<Object>() {}, Map.of(7L, "seven"));
    }

    @Test
    void subclassThatWouldComeBackAsItsParentIsNotCached() {
        assertNotCached(new TypeReference<Article>() {}, new Book());
        assertNotCached(new TypeReference<List<Article>>() {}, List.of(new Article(), new Book()));
    }

    @Test
    void contentsThatWouldChangeAreNotCached() {
        assertNotCached(new TypeReference<Bargain>() {}, new Bargain());
        assertNotCached(new TypeReference<SortedSet<Integer>>() {}, new TreeSet<>(List.of(1, 2)).descendingSet());
    }

    @Test
    void valueThatCouldNeverBeDecodedIsNotCached() {
        assertNotCached(new TypeReference<WithoutCreator>() {}, new WithoutCreator(1, 2));
    }

    @Test
    void untypedValuesThatJsonKeepsAreCached() {
        Map<String, Object> plain = Map.of("id", 7, "name", "TV", "tags", List.of(true, 0.5));

        assertThat(cached(new TypeReference<Map<String, Object>>() {}, plain)).isEqualTo(plain);
    }

    @Test
    void timestampKeepsItsMicroseconds() {
        Row row = cached(new TypeReference<Row>() {}, new Row(PRECISE, PRECISE));

        assertThat(row.created()).isEqualTo(PRECISE);
        assertThat(row.changed()).hasTime(PRECISE.getTime());
    }

    @Test
    void annotationsMayLeaveThingsOut() {
        Cart cart = new Cart();
        cart.views = 9;
        cart.lines.add(new Line());
        cart.lines.get(0).cart = cart;

        Cart copy = cached(new TypeReference<Cart>() {}, cart);

        assertThat(copy.views).isZero();
        assertThat(copy.lines.get(0).cart).isSameAs(copy);
        assertThat(cached(new TypeReference<Formatted>() {}, new Formatted(PRECISE))
                        .day())
                .isBefore(PRECISE);
    }

    @Test
    void collectionThatIsLeftOutIsNotTouched() {
        Cart cart = new Cart();
        cart.history = new AbstractList<>() {
            @Override
            public Line get(int index) {
                throw new IllegalStateException("not fetched");
            }

            @Override
            public int size() {
                throw new IllegalStateException("not fetched");
            }
        };

        assertThat(cached(new TypeReference<Cart>() {}, cart).history).isEmpty();
    }

    private <V> void assertNotCached(TypeReference<V> type, V value) {
        try (var cache = cacheOf(type, value)) {
            assertThat(cache.get(1L)).containsSame(value);
            assertThat(cache.get(1L)).containsSame(value);
            assertThat(cache.stats().unencodable()).isEqualTo(2);
            assertThat(cli.keys("*")).isEmpty();
        }
    }

    private <V> V cached(TypeReference<V> type, V value) {
        try (var cache = cacheOf(type, value)) {
            cache.clear();
            cache.get(1L);
            return cache.getIfPresent(1L).orElseThrow();
        }
    }

    private <V> CacheAside<Long, V> cacheOf(TypeReference<V> type, V value) {
        return CacheAside.builder("value", Long.class, type)
                .loader(id -> Optional.of(value))
                .build(redis);
    }
}
