package dev.larder.benchmarks;

import static dev.larder.benchmarks.harness.Work.check;

import dev.larder.cache.CacheAside;
import dev.larder.cache.Loader;
import dev.larder.core.Redis;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import dev.larder.testkit.Threads;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** Measurements that are stories and not loops, so they do not suit JMH. */
final class Scenarios {

    private static final int CROWD = 10_000;
    private static final int WAITERS = 200;
    private static final int WARM_UPS = 20;
    private static final int TRIALS = 100;

    private Scenarios() {}

    static void run() throws InterruptedException {
        try (RedisServer server = RedisServer.start();
                Redis one = Redis.connect(server.uri());
                Redis other = Redis.connect(server.uri())) {
            waitersOnAColdKey(one, other);
            server.freeze();
            readsWhileFrozen(one);
            crowdWhileFrozen(other);
        }
    }

    private static void waitersOnAColdKey(Redis one, Redis other) {
        AtomicInteger loads = new AtomicInteger();
        AtomicLong loadedAt = new AtomicLong();
        Loader<Long, Long> loader = id -> {
            loads.incrementAndGet();
            Thread.sleep(100);
            loadedAt.set(System.nanoTime());
            return Optional.of(id);
        };
        List<Long> lags = new ArrayList<>();
        try (CacheAside<Long, Long> first = cache(one, loader);
                CacheAside<Long, Long> second = cache(other, loader)) {
            for (long key = -WARM_UPS; key < TRIALS; key++) {
                long cold = key;
                Phaser answered = new Phaser(WAITERS);
                List<Long> answeredAt = Race.run(WAITERS, caller -> {
                    try {
                        check((caller % 2 == 0 ? first : second).get(cold).orElseThrow() == cold);
                        return System.nanoTime();
                    } finally {
                        answered.arriveAndAwaitAdvance(); // A thread that ends takes CPU from those still to answer.
                    }
                });
                lags.add(Collections.max(answeredAt) - loadedAt.get());
            }
        }
        check(loads.get() == WARM_UPS + TRIALS);
        print("From the end of a load to the last of " + WAITERS + " waiters", lags.subList(WARM_UPS, lags.size()));
    }

    private static void readsWhileFrozen(Redis redis) {
        Loader<Long, Long> loader = id -> {
            Thread.sleep(10);
            return Optional.of(id);
        };
        List<Long> reads = new ArrayList<>();
        try (CacheAside<Long, Long> cache = cache(redis, loader)) {
            for (long key = 0; key <= TRIALS; key++) {
                long start = System.nanoTime();
                check(cache.get(key).orElseThrow() == key);
                reads.add(System.nanoTime() - start);
            }
        }
        print("Frozen Redis and a 10 ms loader, the first read", reads.subList(0, 1));
        print("The reads after it", reads.subList(1, reads.size()));
    }

    private static void crowdWhileFrozen(Redis redis) throws InterruptedException {
        String value = "x".repeat(250);
        CountDownLatch calling = new CountDownLatch(CROWD);
        CompletableFuture<List<Long>> waits =
                CompletableFuture.supplyAsync(() -> Race.run(CROWD, Threads.virtualIfAvailable(), caller -> {
                    long start = System.nanoTime();
                    calling.countDown();
                    try {
                        throw new IllegalStateException("A frozen server answered " + redis.set("k" + caller, value));
                    } catch (JedisConnectionException expected) {
                        return System.nanoTime() - start;
                    }
                }));
        calling.await();
        ManagementFactory.getMemoryMXBean().gc();
        long used = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        System.out.printf(
                "Frozen Redis and %,d waiting callers: %d MB live, in a heap of %d MB%n",
                CROWD, used >> 20, Runtime.getRuntime().maxMemory() >> 20);
        print("Until each of them fails, with a timeout of 2 s", waits.join());
    }

    private static CacheAside<Long, Long> cache(Redis redis, Loader<Long, Long> loader) {
        return CacheAside.builder("number", Long.class, Long.class)
                .ttl(Duration.ofMinutes(10))
                .loader(loader)
                .build(redis);
    }

    private static void print(String what, List<Long> nanos) {
        List<Long> sorted = nanos.stream().sorted().toList();
        System.out.printf(
                "%s: median %.1f ms, longest %.1f ms%n",
                what, sorted.get(sorted.size() / 2) / 1e6, sorted.get(sorted.size() - 1) / 1e6);
    }
}
