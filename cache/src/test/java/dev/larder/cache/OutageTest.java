package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.core.Redis;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientPauseMode;
import redis.clients.jedis.exceptions.JedisException;

class OutageTest extends CacheFixture {

    private static final Duration SHORT = Duration.ofMillis(500);

    @Test
    void frozenServerCostsOneTimeoutForAllOfAClientsCaches() {
        RedisServer own = closing(RedisServer.start());
        Redis redis = client(own.uri(), SHORT);
        var products = cache(Variant.STRING, redis);
        var others = closing(products().keyPrefix("other:").hashLayout().build(redis));
        own.freeze();

        assertThat(price(products, 1)).isEqualTo(1);
        // At a timeout each, these reads would outlast the test's own limit many times over.
        for (long id : ids(2_000)) {
            assertThat(price(id % 2 == 0 ? products : others, id)).isEqualTo(1);
        }
        assertThat(products.getAll(ids(50))).hasSize(50);
        assertThat(others.stats().bypasses()).isEqualTo(1_000);

        own.thaw();
        await().until(() -> products.get(1L).isPresent() && products.stats().hits() > 0);
    }

    @Test
    void cacheCanBeBuiltAndReadWhileRedisIsDown() {
        FaultProxy proxy = proxy();
        proxy.refuse();
        var cache = closing(products().nearCache(10).build(client(proxy)));

        assertThat(price(cache, 1)).isEqualTo(1);
        assertThat(cache.getIfPresent(1L)).isEmpty();

        proxy.heal();
        warmNear(cache, 1L);
    }

    @Test
    void loadsAreBoundedAndQueuedReadersOfOneKeyShareALoad() throws Exception {
        FaultProxy proxy = proxy();
        var cache = cache(
                Variant.STRING,
                client(proxy),
                builder -> builder.maxConcurrentLoads(2).maxLoadWait(LONG));
        proxy.refuse();
        Gate first = db.pauseNextLoad();
        startUntil(first, () -> price(cache, 1));
        startUntil(db.pauseNextLoad(), () -> price(cache, 1));
        db.setPrice(1, 2);

        var queued = Stream.generate(() -> startMiss(cache, 1)).limit(10).toList();
        assertThat(db.loads()).isEqualTo(2);
        first.open();

        for (var caller : queued) {
            assertThat(caller.result()).isEqualTo(2);
        }
        assertThat(db.loads()).isEqualTo(3);
    }

    @Variant.Each
    void unsentInvalidationIsReportedBypassedAndReplayed(Variant variant) {
        FaultProxy proxy = proxy();
        var writer = cache(variant, client(proxy));
        var other = cache(variant);
        warm(variant, writer, 1);
        cutOff(proxy);
        db.setPrice(1, 2);

        assertThat(writer.invalidate(1L)).isInstanceOfSatisfying(Invalidation.Deferred.class, deferred -> {
            assertThat(deferred.keys()).containsExactly("product:1");
            assertThat(deferred.cause()).isInstanceOf(JedisException.class);
        });
        assertThat(price(other, 1)).isEqualTo(1);
        assertThat(writer.stats().pendingInvalidations()).isEqualTo(1);

        FaultProxy.Stall replay = proxy.stallNextRequest("EVALSHA");
        proxy.redirect(server.address());
        replay.awaitHeld();
        assertThat(price(writer, 1))
                .as("with Redis back, but before the replay")
                .isEqualTo(2);
        replay.release();

        await().until(() -> writer.stats().pendingInvalidations() == 0);
        assertSees(variant, other, 1, 2);
    }

    @Test
    void tooManyUnsentInvalidationsBecomeAClear() {
        FaultProxy proxy = proxy();
        var cache = cache(Variant.STRING, client(proxy), builder -> builder.maxPendingInvalidations(3));
        cache.getAll(ids(20));
        cli.set("other:1", "kept");
        cutOff(proxy);
        db.setPrice(10, 2);

        cache.invalidateAll(ids(10));
        assertThat(cache.stats().pendingInvalidations()).isEqualTo(4);
        FaultProxy.Stall scan = proxy.stallNextRequest("SCAN");
        proxy.redirect(server.address());
        scan.awaitHeld();
        assertThat(price(cache, 10)).isEqualTo(2);
        scan.release();

        await().until(() -> cache.stats().pendingInvalidations() == 0);
        assertThat(cli.keys("*")).containsExactly("other:1");
    }

    @Test
    void replayOutlivesTheCacheObject() {
        FaultProxy proxy = proxy();
        var cache = cache(Variant.STRING, client(proxy));
        cache.get(1L);
        proxy.refuse();
        cache.invalidate(1L);

        cache.close();
        proxy.heal();

        await().until(() -> !cli.exists("product:1"));
    }

    @Test
    void closingTheClientMakesALastAttempt() {
        FaultProxy proxy = proxy();
        Redis redis = client(proxy);
        var cache = cache(Variant.STRING, redis);
        cache.get(1L);
        cutOff(proxy);
        cache.invalidate(1L);

        FaultProxy.Stall probe = proxy.stallNextRequest("EVAL");
        proxy.redirect(server.address());
        probe.awaitHeld();
        redis.close();

        assertThat(cli.exists("product:1")).isFalse();
        assertThatThrownBy(() -> cache.get(1L)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void leaseWhoseReplyWasLostIsGivenUp() {
        FaultProxy proxy = proxy();
        var cache = cache(Variant.STRING, client(proxy));
        FaultProxy.Watch cut = proxy.cutReplyTo("lease ");

        assertThat(price(cache, 1)).isEqualTo(1);

        assertThat(cut.forwarded()).isEqualTo(1);
        await().until(() -> !cli.exists("product:1"));
    }

    @Test
    void fullServerFailsNoReadAndStillTakesInvalidations() throws Exception {
        RedisServer own = closing(RedisServer.start());
        Jedis admin = closing(own.client());
        for (Variant variant : Variant.values()) {
            admin.configSet("maxmemory", "0");
            admin.flushAll();
            var cache = cache(variant, client(own.uri(), LONG));
            cache.getAll(ids(2));
            Gate gate = db.pauseNextLoad();
            var filling = startUntil(gate, () -> price(cache, 3));

            admin.configSet("maxmemory", "1");
            gate.open();

            assertThat(filling.result()).isEqualTo(1);
            await().until(() -> admin.type("product:3").equals(variant.hash ? "hash" : "none"));
            assertThat(price(cache, 4)).isEqualTo(1);
            assertThat(cache.getAll(ids(6).subList(3, 6))).hasSize(3);
            assertThat(cache.getIfPresent(2L)).as("no breaker opened").isPresent();
            assertThat(cache.invalidate(1L).isDone()).isTrue();
            assertThatThrownBy(() -> cache.update(List.of(5L), () -> {})).hasMessageContaining("OOM");
            assertThat(admin.exists("product:1")).isFalse();
        }
    }

    @Test
    void userWhoMayNotIdentifyTheServerReadsFromTheLoader() {
        RedisServer own = closing(RedisServer.start());
        own.call(jedis -> jedis.aclSetUser("default", "-info"));
        var cache = cache(Variant.STRING, client(own.uri(), LONG));

        assertThat(price(cache, 1)).isEqualTo(1);

        assertThat(cache.stats().bypasses()).isEqualTo(1);
        assertThat(own.call(Jedis::dbSize)).isZero();
    }

    @Variant.Each
    void flushedScriptsAreSentAgain(Variant variant) {
        var cache = cache(variant);
        cache.update(List.of(1L), () -> cli.scriptFlush());
        cli.scriptFlush();

        assertThat(cache.getAll(ids(2))).hasSize(2);
        assertThat(cache.stats().fills()).isEqualTo(2);
    }

    /** An outage that can be ended without healing the proxy, which would also remove its traps. */
    private void cutOff(FaultProxy proxy) {
        FaultProxy nowhere = proxy();
        nowhere.refuse();
        proxy.redirect(nowhere.address());
    }

    @Test
    void serverThatHasPausedItsWritesCostsOneTimeout() {
        RedisServer own = closing(RedisServer.start());
        var cache = cache(Variant.STRING, client(own.uri(), Duration.ofMillis(300)));
        await().until(() -> cache.get(1L).isPresent() && cache.getIfPresent(1L).isPresent());

        own.call(jedis -> jedis.clientPause(LONG.toMillis(), ClientPauseMode.WRITE));
        cache.get(2L);

        await().during(Duration.ofMillis(400)).atMost(Duration.ofSeconds(5)).until(() -> {
            long before = cache.stats().bypasses();
            cache.getIfPresent(2L);
            return cache.stats().bypasses() > before;
        });
        own.call(Jedis::clientUnpause);
        await().until(() -> cache.getIfPresent(1L).isPresent());
    }
}
