package dev.larder.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.larder.core.Redis;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;

/** Values come back as they went in, to another client, or not at all. */
class ValuesTest extends CacheFixture {

    private static final List<String> AWKWARD = List.of(
            "",
            "null",
            "true",
            "7",
            "007",
            "-1.5e3",
            "\"quoted\"",
            "{\"a\":1}",
            "[",
            " ",
            "4K TV",
            "手机 📱\n\\",
            "@entry",
            "lease abc-1",
            "mark abc-1 99999999999999",
            "absent 0 1 0 0",
            "reload a 1 value 0 1 0 0");

    record Box<T>(T content) {}

    record Everything(
            Long number,
            Map<Long, Long> stock,
            Set<Product> related,
            List<String> tags,
            LocalDateTime at,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            BigDecimal amount,
            double ratio,
            DayOfWeek day,
            Optional<String> note,
            String nothing) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Voucher.class, name = "voucher"))
    interface Offer {}

    static final class Voucher implements Offer {
        private String code = "";
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    static final class Student {
        private String name;
        private String nickname = "unset";
        private final List<BigDecimal> scores = new ArrayList<>();
        private Student mentor;
    }

    private int round;

    @Variant.Each
    void textThatLooksLikeSomethingElseComesBack(Variant variant) {
        for (String text : AWKWARD) {
            assertRoundTrip(variant, new TypeReference<Map<String, String>>() {}, Map.of(text, text));
        }
        assertRoundTrip(variant, new TypeReference<Box<String>>() {}, new Box<>("half \ud83d of a pair"));
        assertRoundTrip(variant, new TypeReference<Box<List<Product>>>() {}, new Box<>(List.of()));
        assertRoundTrip(variant, new TypeReference<Map<String, String>>() {}, Map.of());
        byte[] lease = "lease abc-1".getBytes(UTF_8);
        assertThat(roundTrip(variant, new TypeReference<Box<byte[]>>() {}, new Box<>(lease), b -> b)
                        .content())
                .isEqualTo(lease);
    }

    @ParameterizedTest
    @EnumSource(names = {"STRING", "STRING_NEAR"})
    void bareValuesComeBack(Variant variant) {
        for (String text : AWKWARD) {
            byte[] bytes = text.getBytes(UTF_8);
            assertRoundTrip(variant, new TypeReference<String>() {}, text);
            assertThat(roundTrip(variant, new TypeReference<String>() {}, text, b -> b.codec(Codec.text())))
                    .isEqualTo(text);
            assertThat(roundTrip(variant, new TypeReference<byte[]>() {}, bytes, b -> b.codec(Codec.bytes())))
                    .isEqualTo(bytes);
        }
        assertRoundTrip(variant, new TypeReference<Long>() {}, 7L);
        assertRoundTrip(variant, new TypeReference<List<Product>>() {}, List.of());
        assertRoundTrip(variant, new TypeReference<Set<Product>>() {}, Set.of(Product.priced(1, 2)));
        assertRoundTrip(variant, new TypeReference<BigDecimal>() {}, new BigDecimal("59.990"));
    }

    @Variant.Each
    void typesComeBackEqualWithNoClassNamesStored(Variant variant) {
        assertRoundTrip(variant, new TypeReference<Map<Long, Long>>() {}, Map.of(7L, 8L));
        assertRoundTrip(
                variant,
                new TypeReference<Everything>() {},
                new Everything(
                        7L,
                        Map.of(1L, 2L),
                        Set.of(Product.priced(1, 2)),
                        List.of("a", "b"),
                        LocalDateTime.parse("2026-11-27T09:00:00.123456789"),
                        OffsetDateTime.parse("2026-11-27T09:00+08:00"),
                        ZonedDateTime.parse("2026-11-27T09:00+01:00[Europe/Paris]"),
                        new BigDecimal("12345678901234567890.1234567890"),
                        Double.NaN,
                        DayOfWeek.FRIDAY,
                        Optional.empty(),
                        null));

        String key = "round" + round + ":1";
        assertThat(variant.hash ? cli.hgetAll(key).toString() : cli.get(key)).doesNotContain("java.", "dev.larder");
    }

    @Variant.Each
    void plainClassesKeepTheirPrivateFieldsAndNulls(Variant variant) {
        Student student = new Student();
        student.name = "Li";
        student.nickname = null;
        student.scores.add(new BigDecimal("99.50"));
        student.mentor = new Student();
        Voucher voucher = new Voucher();
        voucher.code = "SALE";

        Student copy = roundTrip(variant, new TypeReference<Student>() {}, student, b -> b);

        assertThat(Arrays.asList(copy.name, copy.nickname, copy.scores, copy.mentor.nickname))
                .containsExactly("Li", null, student.scores, "unset");
        assertThat(roundTrip(variant, new TypeReference<Offer>() {}, voucher, b -> b))
                .isInstanceOfSatisfying(
                        Voucher.class, offer -> assertThat(offer.code).isEqualTo("SALE"));
    }

    @Test
    void hashCanHaveMoreFieldsThanLuaUnpacks() {
        Map<Long, Long> wide = new HashMap<>();
        ids(9_000).forEach(id -> wide.put(id, id));

        assertRoundTrip(Variant.HASH, new TypeReference<Map<Long, Long>>() {}, wide);
    }

    @Test
    void ownMapperIsUsedWithoutItsDefaultTyping() {
        JsonMapper mapper = JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.UPPER_CAMEL_CASE)
                .activateDefaultTyping(
                        BasicPolymorphicTypeValidator.builder()
                                .allowIfBaseType(List.class)
                                .build(),
                        DefaultTyping.NON_FINAL)
                .build();
        Box<List<String>> box = new Box<>(List.of("a"));

        assertThat(roundTrip(Variant.STRING, new TypeReference<Box<List<String>>>() {}, box, b -> b.mapper(mapper)))
                .isEqualTo(box);
        assertThat(cli.get("round1:1")).endsWith(" {\"Content\":[\"a\"]}");
    }

    @Variant.Each
    void oversizedValueIsReturnedAndCountedButNotStored(Variant variant) {
        var cache = cache(variant, builder -> builder.maxValueSize(10));

        assertThat(cache.get(1L)).contains(Product.priced(1, 1));

        assertThat(cli.keys("*")).isEmpty();
        assertThat(cache.stats().oversized()).isEqualTo(1);
    }

    @Test
    void valueThatCannotBeEncodedIsReturnedAndCountedButNotStored() {
        var cache = closing(CacheAside.builder("text", Long.class, String.class)
                .codec(Codec.text())
                .loader(id -> Optional.of("\ud83d"))
                .build(client()));

        assertThat(cache.get(1L)).contains("\ud83d");

        assertThat(cli.keys("*")).isEmpty();
        assertThat(cache.stats().unencodable()).isEqualTo(1);
    }

    private <V> void assertRoundTrip(Variant variant, TypeReference<V> type, V value) {
        assertThat(roundTrip(variant, type, value, builder -> builder)).isEqualTo(value);
    }

    private final Redis writer = client();
    private final Redis reader = client();

    /** Stores a value through one client, and reads it through another, which cannot load. */
    private <V> V roundTrip(
            Variant variant, TypeReference<V> type, V value, UnaryOperator<CacheBuilder<Long, V>> more) {
        var builder = more.apply(variant.apply(CacheAside.builder("round" + ++round, Long.class, type)));
        try (var a = builder.loader(id -> Optional.of(value)).build(writer);
                var b = builder.loader(id -> Optional.empty()).build(reader)) {
            a.get(1L);
            if (variant.near) {
                warmNear(b, 1L);
            }
            return b.get(1L).orElseThrow();
        }
    }
}
