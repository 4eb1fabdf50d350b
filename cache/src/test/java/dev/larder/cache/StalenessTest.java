package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testkit.Race;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Races between loads and writes. None may leave an old value behind. */
class StalenessTest extends CacheFixture {

    enum Write {
        INVALIDATE,
        UPDATE,
        CLEAR;

        void changePrice(CacheAside<Long, Product> cache, Database db, long price) {
            if (this == UPDATE) {
                assertThat(cache.update(List.of(1L), () -> db.setPrice(1, price))
                                .isDone())
                        .isTrue();
                return;
            }
            db.setPrice(1, price);
            if (this == CLEAR) {
                cache.clear();
            } else {
                assertThat(cache.invalidate(1L).isDone()).isTrue();
            }
        }
    }

    static Stream<Arguments> variantsAndWrites() {
        return Arrays.stream(Variant.values())
                .flatMap(variant -> Arrays.stream(Write.values()).map(write -> Arguments.of(variant, write)));
    }

    @ParameterizedTest
    @MethodSource("variantsAndWrites")
    void loadStartedBeforeWriteIsNotStored(Variant variant, Write write) throws Exception {
        var a = cache(variant);
        var b = cache(variant);
        Gate gate = db.pauseNextLoad();
        var slow = startUntil(gate, () -> price(a, 1));

        write.changePrice(b, db, 2);
        gate.open();

        assertThat(slow.result()).isEqualTo(1);
        assertThat(cli.exists("product:1")).isFalse();
        assertThat(price(a, 1)).isEqualTo(2);
        assertThat(price(b, 1)).isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("variantsAndWrites")
    void readAfterWriteDoesNotJoinOlderLoadWhichThenOverwritesNothing(Variant variant, Write write) throws Exception {
        var a = cache(variant);
        var b = cache(variant);
        Gate gate = db.pauseNextLoad();
        var slow = startUntil(gate, () -> price(a, 1));

        write.changePrice(b, db, 2);
        assertThat(price(a, 1)).isEqualTo(2);
        gate.open();
        slow.result();

        assertThat(price(a, 1)).isEqualTo(2);
        assertThat(price(b, 1)).isEqualTo(2);
        assertThat(db.loads()).isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("variantsAndWrites")
    void writeReplacesCachedValueForWriterAtOnceAndForOthers(Variant variant, Write write) {
        var writer = cache(variant);
        var other = cache(variant);
        for (long price = 2; price < 6; price++) {
            warm(variant, writer, 1);
            warm(variant, other, 1);
            write.changePrice(writer, db, price);
            assertThat(price(writer, 1)).isEqualTo(price);
            assertSees(variant, other, 1, price);
        }
    }

    @Variant.Each
    void firstLoadCannotUseTheLeaseOfTheSecond(Variant variant) throws Exception {
        var cache = cache(variant);
        Gate firstGate = db.pauseNextLoad();
        var first = startUntil(firstGate, () -> price(cache, 1));
        Write.INVALIDATE.changePrice(cache, db, 2);
        Gate secondGate = db.pauseNextLoad();
        var second = startUntil(secondGate, () -> price(cache, 1));

        firstGate.open();
        first.result();
        assertThat(cache.getIfPresent(1L)).isEmpty();
        secondGate.open();
        second.result();

        assertThat(cache.getIfPresent(1L)).contains(Product.priced(1, 2));
    }

    @Variant.Each
    void readerBetweenWriteAndCommitLeavesNothingBehind(Variant variant) throws Exception {
        var writer = cache(variant);
        var reader = cache(variant);
        writer.get(1L);
        Gate gate = new Gate();
        var update = startUntil(gate, () -> commitAfter(gate, writer, 2));

        assertThat(price(reader, 1)).isEqualTo(1);
        Gate load = db.pauseNextLoad();
        var slow = startUntil(load, () -> price(reader, 1));
        gate.open();
        update.result();

        assertThat(price(reader, 1)).isEqualTo(2);
        load.open();
        slow.result();
        assertThat(price(writer, 1)).isEqualTo(2);
    }

    @Variant.Each
    void nothingIsFilledUntilOverlappingUpdatesAreBothDone(Variant variant) throws Exception {
        var a = cache(variant);
        var b = cache(variant);
        Gate gate = new Gate();
        var outer = startUntil(gate, () -> commitAfter(gate, a, 3));

        for (Write write : Write.values()) {
            write.changePrice(b, db, 2);
            assertThat(price(b, 1)).isEqualTo(2);
            assertThat(cli.get("product:1")).matches("mark \\S+ \\d+");
        }
        gate.open();
        outer.result();

        assertThat(price(b, 1)).isEqualTo(3);
        assertThat(b.stats().fills()).isEqualTo(1);
    }

    @Variant.Each
    void readDuringUpdateDoesNotJoinLoadThatStartedBeforeIt(Variant variant) throws Exception {
        var cache = cache(variant);
        Gate gate = new Gate();
        startUntil(gate, () -> commitAfter(gate, cache, 3));
        startUntil(db.pauseNextLoad(), () -> price(cache, 1));

        Write.INVALIDATE.changePrice(cache, db, 2);

        assertThat(price(cache, 1)).isEqualTo(2);
    }

    @Variant.Each
    void keyInvalidatedDuringBulkLoadIsTheOnlyOneNotStored(Variant variant) throws Exception {
        var a = cache(variant);
        Gate gate = db.pauseNextLoad();
        var bulk = startUntil(gate, () -> a.getAll(ids(50)));

        Write.INVALIDATE.changePrice(cache(variant), db, 2);
        gate.open();

        assertThat(bulk.result()).hasSize(50);
        assertThat(cli.keys("product:*")).hasSize(49).doesNotContain("product:1");
        assertThat(a.getAll(ids(50))).containsEntry(1L, Product.priced(1, 2));
        assertThat(db.loads()).isEqualTo(2);
    }

    @Variant.Each
    void racingReadersNeverSeeLessThanWasAcknowledged(Variant variant) {
        var a = cache(variant);
        var b = variant.near ? a : cache(variant);
        AtomicLong acknowledged = new AtomicLong(1);
        Race.run(6, caller -> {
            for (int i = 0; i < 150; i++) {
                long floor = acknowledged.get();
                if (caller == 0) {
                    Write.values()[i % 3].changePrice(a, db, floor + 1);
                    acknowledged.set(floor + 1);
                } else {
                    long seen = caller % 2 == 0
                            ? price(b, 1)
                            : b.getAll(ids(3)).get(1L).price();
                    assertThat(seen).isGreaterThanOrEqualTo(floor);
                }
            }
            return caller;
        });
        assertThat(price(b, 1)).isEqualTo(151);
    }

    private Invalidation commitAfter(Gate gate, CacheAside<Long, Product> cache, long price) throws Exception {
        return cache.update(List.of(1L), () -> {
            gate.pass();
            db.setPrice(1, price);
        });
    }
}
