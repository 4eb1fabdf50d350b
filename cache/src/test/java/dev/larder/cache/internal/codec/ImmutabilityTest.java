package dev.larder.cache.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImmutabilityTest {

    record Price(BigDecimal amount, Instant since, DayOfWeek day, Optional<String> note) {}

    record Category(long id, Price price, Category parent) {}

    sealed interface Offer permits Discount {}

    record Discount(int percent) implements Offer {}

    sealed interface Media permits Picture {}

    record Picture(Date taken) implements Media {}

    record Tags(List<String> tags) {}

    record Box<T>(T content) {}

    static class Counter {
        int count;
    }

    static final class NamedCounter extends Counter {}

    @ParameterizedTest
    @ValueSource(classes = {String.class, Long.class, Price.class, Category.class, Offer.class})
    void typeThatCannotChangeIsShared(Class<?> type) {
        assertThat(Immutability.isDeep(type)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(classes = {Object.class, byte[].class, Media.class, Tags.class, Box.class, NamedCounter.class})
    void typeThatMightChangeIsNot(Class<?> type) {
        assertThat(Immutability.isDeep(type)).isFalse();
    }
}
