package dev.larder.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import redis.clients.jedis.Jedis;

/** A flushed server and a database. Each cache has a client of its own, and so stands for a process. */
abstract class CacheFixture {

    /** Longer than any test, so that nothing passes because a lease or a timeout ran out. */
    static final Duration LONG = Duration.ofMinutes(5);

    private final Deque<AutoCloseable> open = new ArrayDeque<>();

    final RedisServer server = RedisExtension.server();
    final Jedis cli = closing(server.client());
    final Database db = new Database();

    @AfterEach
    void closeAll() throws Exception {
        while (!open.isEmpty()) {
            open.pop().close();
        }
    }

    final <T extends AutoCloseable> T closing(T resource) {
        open.push(resource);
        return resource;
    }

    Redis client() {
        return client(server.uri(), Duration.ofSeconds(30));
    }

    Redis client(URI uri, Duration timeout) {
        return closing(Redis.connect(RedisSettings.from(uri).toBuilder()
                .timeout(timeout)
                .set("connect-timeout", "30s")
                .build()));
    }

    Redis client(FaultProxy proxy) {
        return client(proxy.uri(), Duration.ofSeconds(30));
    }

    Redis client(Deployment deployment) {
        return closing(Redis.connect(ConfigFactory.parseString(deployment.hocon() + "\ntimeout = 20s")));
    }

    FaultProxy proxy() {
        return closing(FaultProxy.to(server.address()));
    }

    CacheBuilder<Long, Product> products() {
        return CacheAside.builder("product", Long.class, Product.class)
                .lease(LONG)
                .loader(db::find)
                .bulkLoader(db::findAll);
    }

    CacheAside<Long, Product> cache(Variant variant) {
        return cache(variant, client());
    }

    CacheAside<Long, Product> cache(Variant variant, Redis redis) {
        return cache(variant, redis, builder -> builder);
    }

    CacheAside<Long, Product> cache(Variant variant, UnaryOperator<CacheBuilder<Long, Product>> settings) {
        return cache(variant, client(), settings);
    }

    /** Returns a cache whose near cache, if it has one, is already tracking. */
    CacheAside<Long, Product> cache(Variant variant, Redis redis, UnaryOperator<CacheBuilder<Long, Product>> settings) {
        CacheAside<Long, Product> cache =
                closing(settings.apply(variant.apply(products())).build(redis));
        if (variant.near) {
            try (CacheAside<Long, Product> probe =
                    variant.apply(products()).loader(id -> Optional.empty()).build(redis)) {
                warmNear(probe, Long.MIN_VALUE);
                probe.invalidate(Long.MIN_VALUE);
            }
        }
        return cache;
    }

    /** Reads a key until it is in Redis, and in the near cache if there is one. */
    static void warm(Variant variant, CacheAside<Long, Product> cache, long id) {
        cache.get(id);
        if (variant.near) {
            warmNear(cache, id);
        }
    }

    static <K> void warmNear(CacheAside<K, ?> cache, K key) {
        await().until(() -> isNearHit(cache, key));
    }

    static <K> boolean isNearHit(CacheAside<K, ?> cache, K key) {
        long before = cache.stats().nearHits();
        cache.get(key);
        return cache.stats().nearHits() > before;
    }

    static long price(CacheAside<Long, Product> cache, long id) {
        return cache.get(id).orElseThrow().price();
    }

    /** Asserts a price that another process changed: at once, unless a near cache has yet to hear of it. */
    static void assertSees(Variant variant, CacheAside<Long, Product> cache, long id, long price) {
        if (variant.near) {
            await().until(() -> price(cache, id) == price);
        }
        assertThat(price(cache, id)).isEqualTo(price);
    }

    static List<Long> ids(int count) {
        return LongStream.rangeClosed(1, count).boxed().toList();
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(30));
    }

    /** Returns how often the server has run a command, also from scripts, since {@code CONFIG RESETSTAT}. */
    long calls(String command) {
        String start = "cmdstat_" + command + ":calls=";
        return cli.info("commandstats")
                .lines()
                .filter(line -> line.startsWith(start))
                .mapToLong(line -> Long.parseLong(line.substring(start.length(), line.indexOf(','))))
                .sum();
    }

    <T> Caller<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return closing(new Caller<>(thread, task));
    }

    /** Starts a read, and returns when its loader has read the database and stopped at the gate. */
    <T> Caller<T> startUntil(Gate gate, Callable<T> work) throws InterruptedException {
        Caller<T> caller = start(work);
        gate.awaitReached();
        return caller;
    }

    /** Starts a read, and returns when it has missed, and so has seen whatever lease there is. */
    Caller<Long> startMiss(CacheAside<Long, Product> cache, long id) {
        long before = cache.stats().misses();
        Caller<Long> caller = start(() -> price(cache, id));
        await().until(() -> cache.stats().misses() > before && caller.isWaitingForLoad());
        return caller;
    }

    /** Work on another thread. */
    record Caller<T>(Thread thread, FutureTask<T> task) implements AutoCloseable {

        T result() throws Exception {
            try {
                return task.get(30, TimeUnit.SECONDS);
            } catch (ExecutionException e) {
                throw e.getCause() instanceof Exception cause ? cause : e;
            }
        }

        boolean isWaitingForLoad() {
            return List.of(thread.getStackTrace()).stream()
                    .anyMatch(frame -> frame.getClassName().matches(".*(CountDownLatch|Semaphore|Vigils)"));
        }

        @Override
        public void close() {
            thread.interrupt();
        }
    }
}
