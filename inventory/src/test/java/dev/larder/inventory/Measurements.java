package dev.larder.inventory;

import static dev.larder.inventory.Shop.MOMENT;
import static dev.larder.inventory.Shop.NAME;
import static dev.larder.inventory.Shop.order;
import static dev.larder.inventory.Shop.soon;

import dev.larder.core.Redis;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.resps.Slowlog;

/** Prints the figures in the manual, from a server of its own. Not a test. */
public final class Measurements {

    private static final int THREADS = 64;

    private final Jedis raw;
    private final Inventory sale;

    private Measurements(Jedis raw, Inventory sale) {
        this.raw = raw;
        this.sale = sale;
    }

    public static void main(String[] arguments) {
        try (RedisServer server = RedisServer.start("--slowlog-log-slower-than", "200", "--slowlog-max-len", "100000");
                Jedis raw = server.client();
                Redis redis = Redis.connect(server.uri())) {
            Measurements it = new Measurements(raw, Inventory.open(redis, NAME));
            it.sale.define("phone", Limits.MAX_STOCK);
            switch (arguments[0]) {
                case "memory" -> it.memory(Integer.parseInt(arguments[1]));
                case "expiry" -> it.expiry();
                case "widest" -> it.widest(redis);
                default -> throw new IllegalArgumentException("Give \"memory THREADS\", \"expiry\" or \"widest\"");
            }
        }
    }

    private void memory(int threads) {
        raw.configSet("slowlog-max-len", "0");
        long before = Shop.info(raw, "used_memory");
        place(1_000_000, threads, sale::deduct);
        long orders = sale.level("phone").sold();
        System.out.printf(
                "%d orders in %d batches: %d bytes each%n",
                orders, sale.stats().batches(), (Shop.info(raw, "used_memory") - before) / orders);
    }

    private void expiry() {
        Instant end = Instant.now().plusSeconds(8);
        place(100_000, THREADS, order -> sale.reserve(order, Duration.between(Instant.now(), end)));
        System.out.println("before: " + sale.level("phone"));
        soon().until(() -> Instant.now().isAfter(end.plusMillis(500)));
        raw.slowlogReset();
        long start = System.nanoTime();
        Level after = sale.level("phone");
        System.out.printf("after %d ms: %s%n", (System.nanoTime() - start) / 1_000_000, after);
        printSlowLog();
    }

    /** The heaviest calls: carts at every limit are held, confirmed, expired and pruned, all at once. */
    private void widest(Redis redis) {
        Inventory brief =
                Inventory.open(redis, NAME, InventorySettings.defaults().withRetention(MOMENT));
        List<Line> lines = IntStream.range(0, Limits.MAX_LINES)
                .mapToObj(i -> new Line("x".repeat(Limits.MAX_TEXT_BYTES - 2) + i, 1))
                .toList();
        lines.forEach(line -> brief.define(Item.of(line.sku(), Limits.MAX_STOCK).limitPerCustomer(1)));
        place(3000, 16, order -> {
            brief.reserve(new Order(order.id(), order.customer(), lines), Duration.ofMillis(200));
            if (order.id().hashCode() % 2 == 0) {
                brief.confirm(order.id());
            }
        });
        printSlowLog();
    }

    private void printSlowLog() {
        long[] micros = raw.slowlogGet(100_000).stream()
                .filter(call -> call.getArgs().get(0).toLowerCase(Locale.ROOT).startsWith("eval"))
                .mapToLong(Slowlog::getExecutionTime)
                .sorted()
                .toArray();
        System.out.printf(
                "%d script calls: median %d us, 99th percentile %d us, longest %d us%n",
                micros.length, micros[micros.length / 2], micros[micros.length * 99 / 100], micros[micros.length - 1]);
    }

    /** Places one-line orders whose id and customer are both UUIDs. */
    private static void place(int orders, int threads, Consumer<Order> action) {
        AtomicInteger left = new AtomicInteger(orders);
        Race.run(threads, thread -> {
            while (left.getAndDecrement() > 0) {
                action.accept(order(UUID.randomUUID().toString(), "phone", 1)
                        .customer(UUID.randomUUID().toString()));
            }
            return thread;
        });
    }
}
