package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import dev.larder.testkit.SlotMove;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.exceptions.JedisException;

class TopologiesTest extends CacheFixture {

    static Stream<Arguments> kindsAndVariants() {
        return Stream.of(Kind.SENTINEL, Kind.CLUSTER, Kind.SHARDED)
                .flatMap(kind -> Arrays.stream(Variant.values()).map(variant -> Arguments.of(kind, variant)));
    }

    @ParameterizedTest
    @MethodSource("kindsAndVariants")
    void everyOperationWorksOnEveryTopology(Kind kind, Variant variant) throws Exception {
        Deployment deployment = RedisExtension.deployment(kind);
        var a = cache(variant, client(deployment));
        var b = cache(variant, client(deployment));

        assertThat(a.getAll(ids(30)).keySet()).containsExactlyElementsOf(ids(30));
        assertThat(b.getAll(ids(30)).keySet()).containsExactlyElementsOf(ids(30));
        assertThat(db.loads()).isEqualTo(1);
        assertThat(deployment.primaries())
                .noneMatch(node -> node.call(jedis -> jedis.keys("product:*")).isEmpty());

        ids(30).forEach(id -> warm(variant, b, id));
        a.update(ids(30), () -> ids(30).forEach(id -> db.setPrice(id, 2)));
        ids(30).forEach(id -> assertSees(variant, b, id, 2));

        Gate gate = db.pauseNextLoad();
        var slow = startUntil(gate, () -> b.getAll(ids(60)));
        ids(60).forEach(id -> db.setPrice(id, 3));
        a.clear();
        gate.open();
        slow.result();
        assertThat(a.getAll(ids(60)).values()).extracting(Product::price).containsOnly(3L);
    }

    @Variant.Each
    void invalidationHoldsWhileASlotMoves(Variant variant) {
        Deployment cluster = RedisExtension.deployment(Kind.CLUSTER);
        var a = cache(variant, client(cluster));
        var b = cache(variant, client(cluster));
        warm(variant, b, 1);

        SlotMove move = cluster.beginSlotMove("product:1");
        try {
            move.moveKeys("product:1");
            b.get(1L);
            a.update(List.of(1L), () -> db.setPrice(1, 2));
            assertSees(variant, b, 1, 2);
        } finally {
            move.finish();
        }
        warm(variant, b, 1);
        a.update(List.of(1L), () -> db.setPrice(1, 3));
        assertSees(variant, b, 1, 3);
    }

    @Test
    void deadShardHarmsOnlyItsOwnKeys() {
        Deployment shards = closing(Deployment.builder(Kind.SHARDED).proxied().start());
        var cache = cache(Variant.STRING, client(shards), builder -> builder.maxPendingInvalidations(1));
        cache.getAll(ids(60));
        RedisServer dead = shards.primaries().get(0);
        Set<String> lost = dead.call(jedis -> jedis.keys("product:*"));
        shards.proxyOf(dead).refuse();
        ids(60).forEach(id -> db.setPrice(id, 2));

        assertThat(cache.invalidateAll(ids(60)))
                .isInstanceOfSatisfying(
                        Invalidation.Deferred.class,
                        deferred -> assertThat(deferred.keys()).containsExactlyInAnyOrderElementsOf(lost));
        cache.getAll(ids(60));
        assertThat(cache.getAll(ids(60)).values()).extracting(Product::price).containsOnly(2L);
        assertThat(cache.stats().hits()).isEqualTo(60 - lost.size());
        assertThatThrownBy(cache::clear).isInstanceOf(JedisException.class);

        shards.proxyOf(dead).heal();
        await().until(() -> cache.stats().pendingInvalidations() == 0);
        assertThat(dead.<Set<String>>call(jedis -> jedis.keys("product:*"))).isEmpty();
    }
}
