package dev.larder.inventory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.typesafe.config.ConfigFactory;
import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.RedisServer;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import redis.clients.jedis.Jedis;

/** Makes clients, each of which stands for a process, and closes them and their servers after each test. */
final class Shop implements AfterEachCallback {

    static final String NAME = "sale";
    static final Duration HOUR = Duration.ofHours(1);
    static final Duration MOMENT = Duration.ofMillis(1);

    /** Long enough that a busy machine never reaches it. */
    static final Duration PATIENT = Duration.ofSeconds(30);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    RedisServer server(String... arguments) {
        return own(RedisServer.start(arguments));
    }

    FaultProxy proxy(RedisServer server) {
        return own(FaultProxy.to(server.address()));
    }

    Redis connect(URI uri, Duration timeout) {
        return connect(RedisSettings.from(uri), timeout);
    }

    Redis connect(Deployment deployment) {
        return connect(RedisSettings.from(ConfigFactory.parseString(deployment.hocon())), PATIENT);
    }

    Redis connect(RedisSettings settings, Duration timeout) {
        return own(Redis.connect(settings.toBuilder().timeout(timeout).build()));
    }

    Inventory open(URI uri) {
        return Inventory.open(connect(uri, PATIENT), NAME);
    }

    /** Opens with a short timeout, which the first calls on a busy machine may miss. */
    Inventory open(URI uri, Duration timeout, InventorySettings settings) {
        Redis redis = connect(uri, timeout);
        return eventually(() -> Inventory.open(redis, NAME, settings));
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    static Order order(String id, String sku, long quantity) {
        return Order.withId(id).line(sku, quantity);
    }

    static String key(String suffix) {
        return "larder:{" + NAME + "}:" + suffix;
    }

    static long info(Jedis raw, String field) {
        return raw.info()
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.substring(field.length() + 1)))
                .findFirst()
                .orElseThrow();
    }

    static ConditionFactory soon() {
        return await().atMost(PATIENT).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(5));
    }

    /** Repeats a call until it returns. */
    static <T> T eventually(Callable<T> call) {
        return soon().ignoreExceptions().until(call, result -> true);
    }

    static <T> Future<T> inBackground(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        new Thread(task).start();
        return task;
    }

    /** Waits for a hold to run out without calling Redis, whose clock is this machine's. */
    static void outlive(Outcome hold) {
        Instant end = ((Outcome.Held) hold).expiresAt();
        soon().until(() -> Instant.now().isAfter(end));
    }

    static List<Movement> movements(Inventory sale) {
        return sale.journal().entries().map(JournalEntry::movement).toList();
    }

    static Map<String, Level> levels(Inventory sale) {
        return sale.scan().collect(Collectors.toMap(Level::sku, level -> level));
    }

    /** Pauses the sale, and checks that both the orders and the journal add up to its levels. */
    static void assertBooksBalance(Inventory sale) {
        sale.pause();
        assertThat(sale.audit().differences()).isEmpty();
        Map<String, Level> levels = levels(sale);
        Map<String, Level> replayed = new HashMap<>();
        movements(sale).forEach(movement -> movement.applyTo(replayed));
        assertThat(replayed).isEqualTo(levels);
    }
}
