package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.core.Redis;
import dev.larder.testkit.ChildJvm;
import dev.larder.testkit.FaultProxy;
import java.io.IOException;
import java.net.URI;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.params.SetParams;

class UpdateTest extends CacheFixture {

    @Variant.Each
    void marksGivenAndAddedKeysAndInvalidatesThemAll(Variant variant) {
        var cache = cache(variant);
        ids(4).forEach(id -> warm(variant, cache, id));

        Invalidation result = cache.update(List.of(1L, 2L, 1L), update -> {
            update.add(3L);
            ids(4).forEach(id -> db.setPrice(id, 2));
            assertThat(cli.mget("product:1", "product:2", "product:3")).allMatch(entry -> entry.startsWith("mark "));
        });

        assertThat(result).isEqualTo(new Invalidation.Done());
        assertThat(cli.keys("*")).containsExactly("product:4");
        assertThat(cache.getAll(ids(4)).values()).extracting(Product::price).containsExactly(2L, 2L, 2L, 1L);
    }

    @Variant.Each
    void invalidatesWhenTheWriteThrows(Variant variant) {
        var cache = cache(variant);
        warm(variant, cache, 1);
        SQLException lost = new SQLException("the connection was lost after the commit");

        assertThatThrownBy(() -> cache.update(List.of(1L), () -> {
                    db.setPrice(1, 2);
                    throw lost;
                }))
                .isSameAs(lost);

        assertThat(cli.exists("product:1")).isFalse();
        assertThat(price(cache, 1)).isEqualTo(2);
    }

    @Test
    void interruptedWriterStillInvalidatesAndKeepsItsFlag() {
        var cache = cache(Variant.STRING);
        cache.get(2L);

        Invalidation updated =
                cache.update(List.of(1L), () -> Thread.currentThread().interrupt());
        Invalidation invalidated = cache.invalidate(2L);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(List.of(updated, invalidated)).allMatch(Invalidation::isDone);
        assertThat(cli.keys("*")).isEmpty();
    }

    @Test
    void writeDoesNotRunIfTheMarkCannotBeSet() {
        FaultProxy proxy = proxy();
        var cache = cache(Variant.STRING, client(proxy));
        proxy.refuse();

        assertThatThrownBy(() -> cache.update(List.of(1L), () -> db.setPrice(1, 2)))
                .isInstanceOf(UpdateRefusedException.class)
                .hasMessageContaining("product");

        assertThat(price(cache, 1)).isEqualTo(1);
    }

    @Test
    void outageDuringTheWriteDefersTheEndAndRemovesTheMarkOnRecovery() {
        FaultProxy proxy = proxy();
        var cache = cache(Variant.STRING, client(proxy));

        Invalidation result = cache.update(List.of(1L), proxy::refuse);

        assertThat(result.isDone()).isFalse();
        assertThat(cli.get("product:1")).startsWith("mark ");
        proxy.heal();
        await().until(() -> !cli.exists("product:1"));
    }

    @Test
    void keysCannotBeAddedAfterTheWrite() {
        AtomicReference<Update<Long>> kept = new AtomicReference<>();
        cache(Variant.STRING).update(List.of(), kept::set);

        assertThatThrownBy(() -> kept.get().add(1L)).isInstanceOf(IllegalStateException.class);
        assertThat(cli.keys("*")).isEmpty();
    }

    @Test
    void markIsRenewedWhileTheWriteRuns() {
        var cache = cache(Variant.STRING, builder -> builder.lease(Duration.ofMillis(500)));

        cache.update(List.of(1L), () -> {
            String first = cli.get("product:1");
            await().untilAsserted(() ->
                    assertThat(cli.get("product:1")).startsWith("mark ").isNotEqualTo(first));
        });

        await().until(() -> !cli.exists("product:1"));
    }

    @Variant.Each
    void valueFilledAfterTheMarkWasLostIsRemovedAtTheEnd(Variant variant) {
        var cache = cache(variant);

        cache.update(List.of(1L), () -> {
            cli.del("product:1");
            warm(variant, cache, 1);
            db.setPrice(1, 2);
        });

        assertThat(price(cache, 1)).isEqualTo(2);
    }

    @Test
    void deadWritersTokenIsNotKeptAliveByOthers() {
        cli.set("product:1", "mark dead-1 1000", SetParams.setParams().px(LONG.toMillis()));

        cache(Variant.STRING)
                .update(List.of(1L), () -> assertThat(cli.get("product:1")).doesNotContain("dead-1"));

        assertThat(cli.exists("product:1")).isFalse();
    }

    @Test
    void processKilledAfterItsCommitLeavesNoStaleEntry() {
        Map<Long, CacheAside<Long, Product>> readers = new HashMap<>();
        for (Variant variant : Variant.values()) {
            long id = readers.size() + 1L;
            readers.put(id, cache(variant));
            warm(variant, readers.get(id), id);
        }

        try (ChildJvm writer = ChildJvm.start(DoomedWriter.class, server.uri().toString())) {
            writer.awaitLine("marked");
            readers.forEach((id, cache) -> {
                await().until(() -> !isNearHit(cache, id));
                db.setPrice(id, 2);
            });
            writer.kill();
        }

        readers.forEach((id, cache) -> {
            assertThat(price(cache, id)).isEqualTo(2);
            await().until(() -> price(cache, id) == 2 && cache.getIfPresent(id).isPresent());
        });
    }

    /** Stops inside its write, where the test commits for it and kills it. */
    static final class DoomedWriter {
        public static void main(String[] arguments) throws IOException {
            try (Redis redis = Redis.connect(URI.create(arguments[0]))) {
                CacheAside.builder("product", Long.class, Product.class)
                        .lease(Duration.ofSeconds(2))
                        .loader(id -> Optional.empty())
                        .build(redis)
                        .update(ids(4), () -> {
                            System.out.println("marked");
                            System.in.readAllBytes();
                        });
            }
        }
    }
}
