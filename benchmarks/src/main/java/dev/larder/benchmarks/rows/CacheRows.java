package dev.larder.benchmarks.rows;

import static dev.larder.benchmarks.harness.Work.check;

import com.alicp.jetcache.Cache;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Stage;
import dev.larder.benchmarks.harness.Work;
import dev.larder.cache.CacheAside;
import dev.larder.cache.CacheBuilder;
import dev.larder.cache.Invalidation;
import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.testkit.Race;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/** The cache, beside JetCache, Spring's RedisCache and Redisson. */
final class CacheRows {

    static final int KEYS = 10_000;
    static final int BYTES = 250;

    private static final int PAGE = 50;

    private CacheRows() {}

    /** What is done with a cache's read-through {@code get}. */
    private interface Reading {
        Work with(Function<Long, Product> get);
    }

    static List<Row> headline() {
        List<Row> rows = new ArrayList<>();
        for (int threads : List.of(1, 4)) {
            rows.add(reads(new Row("hit", "Cache hit", threads), BYTES, get -> hits(get, KEYS))
                    .target(0.95));
        }
        rows.add(withSpringAndRedisson(new Row("hit", "Cache hit", 64), get -> hits(get, KEYS))
                .target(2));
        rows.add(withSpringAndRedisson(new Row("miss", "Cache miss and fill", 64), CacheRows::misses)
                .target(1));
        for (int threads : List.of(1, 64)) {
            rows.add(getAll(new Row("getall", "`getAll` of 50", threads)).target(2));
        }
        for (int threads : List.of(1, 2)) {
            rows.add(near(new Row("near", "Near-cache hit", threads), KEYS)
                    .target("two levels", 4)
                    .target("local map", 4));
        }
        return rows;
    }

    static List<Row> wide() {
        return List.of(
                reads(new Row("hit-many", "Cache hit, 100,000 keys", 64), BYTES, get -> hits(get, 10 * KEYS)),
                reads(new Row("hit-200kb", "Cache hit, 200 KB", 16), 200_000, get -> hits(get, 100)),
                reads(new Row("hit-hash", "Cache hit, hash layout (peers: string)", 64), BYTES, get -> hits(get, KEYS))
                        .larder(stage -> hits(larder(stage, BYTES, CacheBuilder::hashLayout), KEYS)),
                new Row("update", "`update` (peer: one delete, no mark)", 64)
                        .larder(stage -> {
                            CacheAside<Long, Product> cache = larder(stage);
                            return () -> check(cache.update(List.of(anyId()), () -> {}) instanceof Invalidation.Done);
                        })
                        .peer("JetCache on Jedis", stage -> {
                            Cache<Long, Product> cache = caches(stage, BYTES).jetCacheOnJedis();
                            return () -> check(!cache.REMOVE(anyId())
                                    .getResultCode()
                                    .name()
                                    .equals("FAIL"));
                        }),
                near(new Row("near-hot", "Near-cache hit, 200 hot keys", 2), 200)
                        .target("two levels", 0)
                        .target("local map", 0),
                clear(KEYS),
                clear(20 * KEYS));
    }

    private static Row near(Row row, int keys) {
        return row.larder(stage -> hits(larder(stage, BYTES, cache -> cache.nearCache(Caches.NEAR_ENTRIES)), keys))
                .peer("JetCache, two levels", stage -> hits(jetCache(stage, BYTES, Caches::twoLevelJetCache), keys))
                .peer("Redisson local map", stage -> hits(caches(stage, BYTES).redissonLocalMap(), keys));
    }

    static Row getAll(Row row) {
        return row.larder(stage -> {
                    CacheAside<Long, Product> cache = larder(stage);
                    return pages(id -> cache.get(id).orElseThrow(), cache::getAll);
                })
                .peer("JetCache on Jedis", stage -> pages(stage, Caches::jetCacheOnJedis))
                .peer("JetCache on Lettuce", stage -> pages(stage, Caches::jetCacheOnLettuce));
    }

    static Caches caches(Stage stage, int bytes) {
        return new Caches(stage, Product.of(1000, bytes));
    }

    static Work pages(Function<Long, Product> get, Function<Set<Long>, Map<Long, Product>> getAll) {
        Long[] ids = fill(get, KEYS);
        return () -> {
            int first = ThreadLocalRandom.current().nextInt(KEYS);
            Set<Long> page = new LinkedHashSet<>(2 * PAGE);
            for (int i = 0; i < PAGE; i++) {
                page.add(ids[(first + i * 199) % KEYS]);
            }
            Map<Long, Product> products = getAll.apply(page);
            check(products.size() == PAGE
                    && Objects.requireNonNull(products.get(ids[first])).id() == first);
        };
    }

    private static Work pages(Stage stage, Function<Caches, Cache<Long, Product>> kind) {
        Caches caches = caches(stage, BYTES);
        Cache<Long, Product> cache = kind.apply(caches);
        return pages(id -> cache.computeIfAbsent(id, caches::load), cache::getAll);
    }

    private static Row reads(Row row, int bytes, Reading reading) {
        return row.larder(stage -> reading.with(larder(stage, bytes, UnaryOperator.identity())))
                .peer("JetCache on Jedis", stage -> reading.with(jetCache(stage, bytes, Caches::jetCacheOnJedis)))
                .peer("JetCache on Lettuce", stage -> reading.with(jetCache(stage, bytes, Caches::jetCacheOnLettuce)));
    }

    private static Row withSpringAndRedisson(Row row, Reading reading) {
        return reads(row, BYTES, reading)
                .peer("Spring RedisCache", stage -> {
                    Caches caches = caches(stage, BYTES);
                    var cache = caches.spring();
                    return reading.with(id -> Objects.requireNonNull(cache.get(id, () -> caches.load(id))));
                })
                .peer("Redisson", stage -> reading.with(caches(stage, BYTES).redissonBuckets()));
    }

    private static CacheAside<Long, Product> larder(Stage stage) {
        Caches caches = caches(stage, BYTES);
        return caches.build(caches.larder());
    }

    private static Function<Long, Product> larder(
            Stage stage, int bytes, UnaryOperator<CacheBuilder<Long, Product>> options) {
        Caches caches = caches(stage, bytes);
        CacheAside<Long, Product> cache = caches.build(options.apply(caches.larder()));
        return id -> cache.get(id).orElseThrow();
    }

    private static Function<Long, Product> jetCache(
            Stage stage, int bytes, Function<Caches, Cache<Long, Product>> kind) {
        Caches caches = caches(stage, bytes);
        Cache<Long, Product> cache = kind.apply(caches);
        Function<Long, Product> loader = caches::load;
        return id -> cache.computeIfAbsent(id, loader);
    }

    private static Work hits(Function<Long, Product> get, int keys) {
        Long[] ids = fill(get, keys);
        return () -> {
            int i = ThreadLocalRandom.current().nextInt(keys);
            check(get.apply(ids[i]).id() == i);
        };
    }

    private static Work misses(Function<Long, Product> get) {
        AtomicLong next = new AtomicLong();
        return () -> {
            long id = next.incrementAndGet();
            check(get.apply(id).id() == id);
        };
    }

    private static Long[] fill(Function<Long, Product> get, int keys) {
        Long[] ids = LongStream.range(0, keys).boxed().toArray(Long[]::new);
        int callers = 16;
        Race.run(callers, caller -> {
            for (int i = caller; i < keys; i += callers) {
                check(get.apply(ids[i]).id() == i);
            }
            return caller;
        });
        return ids;
    }

    private static long anyId() {
        return ThreadLocalRandom.current().nextLong(KEYS);
    }

    private static Row clear(int entries) {
        return new Row("clear-" + entries, String.format("`clear`, entries of %,d", entries), 1)
                .jobs(entries)
                .larder(stage -> clearing(stage, "product:", entries, larder(stage)::clear))
                .peer(
                        "Spring RedisCache",
                        stage -> clearing(
                                stage,
                                "product::",
                                entries,
                                caches(stage, BYTES).spring()::clear));
    }

    private static Work clearing(Stage stage, String prefix, int entries, Runnable clear) {
        Redis redis = stage.larder();
        return new Work() {
            @Override
            public void prepare() {
                try (RedisPipeline pipeline = redis.pipelined()) {
                    for (int i = 0; i < entries; i++) {
                        pipeline.set(prefix + i, "{}");
                    }
                }
            }

            @Override
            public void call() {
                clear.run();
                check(redis.dbSize() == 0);
            }
        };
    }
}
