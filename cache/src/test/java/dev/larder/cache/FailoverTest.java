package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static redis.clients.jedis.params.ClientKillParams.clientKillParams;

import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;

/** A server that goes back in time must not bring an invalidated value back. */
class FailoverTest extends CacheFixture {

    @Test
    void entriesAndLeasesOnAPromotedReplicaThatMissedTheInvalidationAreVoid() throws Exception {
        RedisServer primary = closing(RedisServer.start());
        RedisServer replica = closing(RedisServer.start());
        replica.replicaOf(primary.address());
        FaultProxy address = closing(FaultProxy.to(primary.address()));
        List<Variant> variants = List.of(Variant.values());
        var caches = variants.stream()
                .map(variant -> cache(variant, client(address)))
                .toList();
        List<Gate> gates = new ArrayList<>();
        List<Caller<Long>> slowLoads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            var cache = caches.get(i);
            long leased = 11L + i;
            warm(variants.get(i), cache, 1L + i);
            gates.add(db.pauseNextLoad());
            slowLoads.add(startUntil(gates.get(i), () -> price(cache, leased)));
        }
        await().until(() -> replica.call(Jedis::dbSize) == 8);

        replica.promote();
        ids(14).forEach(id -> db.setPrice(id, 2));
        caches.forEach(
                cache -> assertThat(cache.invalidateAll(ids(14)).isDone()).isTrue());
        address.redirect(replica.address());

        for (int i = 0; i < 4; i++) {
            assertThat(price(caches.get(i), 1L + i)).isEqualTo(2);
            long id = 1L + i;
            var cache = caches.get(i);
            await().until(() ->
                    cache.get(id).isPresent() && cache.getIfPresent(id).isPresent());
            var later = startMiss(cache, 11L + i);
            gates.get(i).open();
            assertThat(slowLoads.get(i).result()).isEqualTo(1);
            assertThat(later.result()).isEqualTo(2);
            assertThat(price(cache, 11L + i)).isEqualTo(2);
        }
    }

    @Test
    void entryFromASnapshotIsAMissUnlessTheCacheOptsOut() {
        RedisServer own = closing(RedisServer.start());
        var before = cache(Variant.STRING, client(own.uri(), LONG));
        before.get(1L);
        own.call(Jedis::save);
        before.update(List.of(1L), () -> db.setPrice(1, 2));

        own.restart();

        var keeping = cache(Variant.STRING, client(own.uri(), LONG), CacheBuilder::keepAfterFailover);
        assertThat(price(keeping, 1)).isEqualTo(1);
        assertThat(price(before, 1)).isEqualTo(2);
        assertThat(before.stats().corrupt()).isZero();
    }

    @Test
    void nearCacheStopsTrustingAServerThatBecameAReplica() {
        RedisServer own = closing(RedisServer.start());
        var cache = cache(Variant.STRING_NEAR, client(own.uri(), Duration.ofSeconds(30)));
        warmNear(cache, 1L);
        FaultProxy unreachablePrimary = proxy();
        unreachablePrimary.refuse();

        own.call(jedis ->
                jedis.replicaof("127.0.0.1", unreachablePrimary.address().getPort()));

        await().until(() -> !isNearHit(cache, 1L));
    }

    @Test
    void cacheFollowsASentinelFailover() {
        Deployment deployment = closing(Deployment.start(Kind.SENTINEL));
        var cache = cache(Variant.STRING_NEAR, client(deployment));
        warmNear(cache, 1L);
        RedisServer primary = deployment.primaries().get(0);
        await().until(() -> deployment.replicaOf(primary).call(jedis -> jedis.exists("product:1")));

        primary.kill();
        db.setPrice(1, 2);
        RedisServer successor = deployment.awaitFailover(primary);

        assertThat(price(cache, 1)).isEqualTo(2);
        warmNear(cache, 1L);
        db.setPrice(1, 3);
        successor.call(jedis -> jedis.del("product:1"));
        assertSees(Variant.STRING_NEAR, cache, 1, 3);
    }

    @Test
    void clusterFailoverToAReplicaThatMissedTheInvalidationBringsNothingBack() {
        Deployment cluster = closing(Deployment.startWithReplicas(Kind.CLUSTER));
        RedisServer primary = cluster.primaryOf("product:1");
        RedisServer replica = cluster.replicaOf(primary);
        var writer = cache(Variant.STRING, client(cluster));
        var reader = cache(Variant.STRING_NEAR, client(cluster));
        reader.getAll(ids(30));
        warmNear(reader, 1L);
        long replicated = primary.call(Jedis::dbSize);
        await().until(() -> replica.call(Jedis::dbSize) == replicated);

        primary.call(jedis -> jedis.aclSetUser("default", "-psync", "-sync")); // The replica cannot come back.
        primary.call(jedis -> jedis.clientKill(clientKillParams().type(ClientType.REPLICA)));
        Invalidation result = writer.update(ids(30), () -> ids(30).forEach(id -> db.setPrice(id, 2)));
        primary.kill();
        cluster.awaitFailover(primary);

        assertThat(result.isDone()).isTrue();
        assertThat(replica.call(Jedis::dbSize)).isEqualTo(replicated);
        assertThat(writer.getAll(ids(30)).values()).extracting(Product::price).containsOnly(2L);
        assertThat(reader.getAll(ids(30)).values()).extracting(Product::price).containsOnly(2L);
        warmNear(reader, 1L);
        writer.update(List.of(1L), () -> db.setPrice(1, 3));
        assertSees(Variant.STRING_NEAR, reader, 1, 3);
    }
}
