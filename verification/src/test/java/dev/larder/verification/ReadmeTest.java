package dev.larder.verification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.larder.cache.CacheAside;
import dev.larder.core.NodeHealth;
import dev.larder.core.Redis;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.Order;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The README's code prints what its comments say. */
class ReadmeTest {

    private final PrintStream console = System.out;
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @BeforeEach
    void capture() {
        System.setOut(new PrintStream(printed, true, UTF_8));
    }

    @AfterEach
    void restore() {
        System.setOut(console);
        System.clearProperty("larder.redis.nodes");
        ConfigFactory.invalidateCaches();
    }

    @Test
    void core() {
        System.setProperty(
                "larder.redis.nodes", RedisExtension.server().address().toString());
        ConfigFactory.invalidateCaches();
        try (Redis redis = Redis.connect(ConfigFactory.load().getConfig("larder.redis"))) {
            redis.set("country", "china");
            redis.transaction("visits", tx -> {
                tx.incr("visits");
                tx.expire("visits", 60);
            });
            System.out.println(redis.mget("country", "visits")); // [china, 1]
        }
        assertPrintedAsShown("core");
    }

    @Test
    void sharding() {
        try (RedisServer a = RedisServer.start();
                RedisServer b = RedisServer.start();
                Redis redis = Redis.connect(
                        ConfigFactory.parseString(Snippet.of("sharding").settingsFor(a, b))
                                .getConfig("larder.redis"))) {
            redis.mset("cart:1", "phone", "cart:2", "lamp", "cart:3", "kettle");
            System.out.println(redis.mget("cart:3", "cart:1")); // [kettle, phone]
            System.out.println(redis.health().stream().map(NodeHealth::name).toList()); // [a, b]
        }
        assertPrintedAsShown("sharding");
    }

    @Test
    void cache() {
        try (Redis redis = Clients.connect(RedisExtension.deployment(Kind.STANDALONE))) {
            Map<Long, Integer> database = new ConcurrentHashMap<>(Map.of(42L, 6999));
            try (CacheAside<Long, Integer> prices = CacheAside.builder("price", Long.class, Integer.class)
                    .ttl(Duration.ofMinutes(10))
                    .loader(id -> Optional.ofNullable(database.get(id)))
                    .build(redis)) {
                System.out.println(prices.get(42L)); // Optional[6999]
                prices.update(List.of(42L), () -> database.put(42L, 5999));
                System.out.println(prices.get(42L)); // Optional[5999]
            }
        }
        assertPrintedAsShown("cache");
    }

    @Test
    void inventory() {
        try (Redis redis = Clients.connect(RedisExtension.deployment(Kind.STANDALONE))) {
            Inventory sale = Inventory.open(redis, "black-friday");
            sale.define("phone", 10);
            Order order = Order.withId("o-991").customer("c-7").line("phone", 2);
            System.out.println(sale.deduct(order)); // Sold[id=o-991]
            System.out.println(sale.deduct(order)); // Sold[id=o-991]
            System.out.println(sale.level("phone").available()); // 8
        }
        assertPrintedAsShown("inventory");
    }

    private void assertPrintedAsShown(String module) {
        assertThat(printed.toString(UTF_8).lines())
                .containsSubsequence(Snippet.of(module).output());
    }
}
