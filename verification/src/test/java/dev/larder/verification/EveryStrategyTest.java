package dev.larder.verification;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.larder.cache.CacheAside;
import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.Item;
import dev.larder.inventory.Level;
import dev.larder.inventory.Order;
import dev.larder.inventory.Outcome;
import dev.larder.sharding.Rebalancer;
import dev.larder.sharding.Shard;
import dev.larder.sharding.ShardingStrategy;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cache and the inventory on each sharding strategy, before and after a rebalance. */
class EveryStrategyTest {

    private static final List<String> SALES =
            IntStream.range(0, 12).mapToObj(i -> "sale-" + i).toList();
    private static final List<String> PRODUCTS = IntStream.range(0, 60)
            .mapToObj(i -> i % 2 == 0 ? "p" + i : "{p" + i + "}")
            .toList();

    /** Not the shared one: a rebalance is refused while any other test's client is connected. */
    private static Deployment servers;

    private final Map<String, Integer> prices = new ConcurrentHashMap<>();
    private final AtomicInteger loads = new AtomicInteger();

    /** A user's strategy that knows nothing of tags. */
    public record WholeKey(List<Shard> shards) implements ShardingStrategy {
        @Override
        public int shardOf(byte[] key) {
            return Math.floorMod(Arrays.hashCode(key), shards.size());
        }
    }

    @BeforeAll
    static void start() {
        servers = Deployment.start(Deployment.Kind.SHARDED);
    }

    @AfterAll
    static void stop() {
        servers.close();
    }

    @BeforeEach
    void flush() {
        servers.flushAll();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            slots                    | slots
            modulo                   | modulo
            jedis-2.9                | jedis-2.9
            jedis-3, key-tags = true | jedis-3, key-tags = true
            jedis-3, hash = md5      | slots
            slots                    | "dev.larder.verification.EveryStrategyTest$WholeKey"
            """)
    void bothWorkBeforeAndAfterARebalance(String strategyBefore, String strategyAfter) {
        RedisSettings before = layout(2, strategyBefore);
        RedisSettings after = layout(3, strategyAfter);
        try (Redis redis = Redis.connect(before)) {
            useTheCache(redis, 100);
            SALES.forEach(name -> beginSale(Inventory.open(redis, name)));
        }
        List<RedisServer> homes =
                SALES.stream().map(EveryStrategyTest::onlyHomeOf).toList();

        Rebalancer.between(before, after).withByteKeys(key -> true).apply();

        assertThat(SALES.stream().map(EveryStrategyTest::onlyHomeOf).toList()).isNotEqualTo(homes);
        try (Redis redis = Redis.connect(after)) {
            useTheCache(redis, 200);
            SALES.forEach(name -> finishSale(Inventory.open(redis, name)));
        }
    }

    private void useTheCache(Redis redis, int price) {
        try (CacheAside<String, Integer> cache = CacheAside.builder("price", String.class, Integer.class)
                .ttl(Duration.ofHours(1))
                .loader(product -> {
                    loads.incrementAndGet();
                    return Optional.ofNullable(prices.get(product));
                })
                .build(redis)) {
            assertThat(cache.getAll(PRODUCTS)).isEqualTo(prices);
            cache.update(PRODUCTS, () -> PRODUCTS.forEach(product -> prices.put(product, price)));
            loads.set(0);

            assertThat(cache.getAll(PRODUCTS)).isEqualTo(prices);
            assertThat(PRODUCTS).allMatch(product -> cache.get(product).equals(Optional.of(price)));
            assertThat(loads).hasValue(PRODUCTS.size());
        }
    }

    private static void beginSale(Inventory sale) {
        sale.define(Item.of("phone", 10).limitPerCustomer(3));
        assertThat(sale.deduct(order("paid", "ann", 3))).isInstanceOf(Outcome.Sold.class);
        assertThat(sale.reserve(order("held", "bob", 2), Duration.ofHours(1))).isInstanceOf(Outcome.Held.class);
        assertThat(sale.journal().consumer("ledger", "one").poll(Duration.ofMillis(1), entries -> {}))
                .isPositive();
    }

    private static void finishSale(Inventory sale) {
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 5, 2, 3));
        assertThat(sale.journal().lag("ledger")).isZero();
        assertThat(sale.deduct(order("paid", "ann", 3))).isInstanceOf(Outcome.Sold.class);
        assertThat(sale.deduct(order("more", "ann", 1))).isInstanceOf(Outcome.OverLimit.class);
        assertThat(sale.confirm("held")).isInstanceOf(Outcome.Sold.class);
        assertThat(sale.level("phone")).isEqualTo(new Level("phone", 5, 0, 5));
        assertThat(sale.journal().lag("ledger")).isOne();
    }

    private static Order order(String id, String customer, int phones) {
        return Order.withId(id).customer(customer).line("phone", phones);
    }

    private static RedisServer onlyHomeOf(String sale) {
        List<RedisServer> homes = servers.primaries().stream()
                .filter(server -> server.call(
                        jedis -> !jedis.keys("larder:{" + sale + "}:*").isEmpty()))
                .toList();
        assertThat(homes).hasSize(1);
        return homes.get(0);
    }

    private static RedisSettings layout(int shards, String strategy) {
        return RedisSettings.from(ConfigFactory.parseString(
                        servers.hocon() + "timeout = 10s, sharding { strategy = " + strategy + " }"))
                .toBuilder()
                .set(
                        "sharding.shards",
                        IntStream.range(0, shards)
                                .mapToObj(i -> Map.of(
                                        "name",
                                        "s" + i,
                                        "address",
                                        servers.primaries().get(i).address().toString()))
                                .toList())
                .build();
    }
}
