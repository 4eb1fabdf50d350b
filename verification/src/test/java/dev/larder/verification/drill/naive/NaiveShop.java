package dev.larder.verification.drill.naive;

import dev.larder.inventory.Item;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Level;
import dev.larder.inventory.Movement;
import dev.larder.inventory.Order;
import dev.larder.inventory.Outcome;
import dev.larder.verification.drill.work.Catalogue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import redis.clients.jedis.UnifiedJedis;

/**
 * The bare DECRBY script, with the rest done round it by the client: a look for the order's id and at the customer's
 * count before, and an entry in a list of sales after, which a ledger follows. Nothing waits for a replica.
 */
record NaiveShop(UnifiedJedis redis) {

    private static final String SALES = "sales";
    private static final String CURSOR = "ledger";
    private static final String TAKE = """
            for i, key in ipairs(KEYS) do
              if tonumber(redis.call('GET', key)) < tonumber(ARGV[i]) then return 0 end
            end
            for i, key in ipairs(KEYS) do redis.call('DECRBY', key, ARGV[i]) end
            return 1
            """;

    void define() {
        Catalogue.ITEMS.forEach(item -> redis.set(item.sku(), Long.toString(item.quantity())));
    }

    Outcome deductOne(String sku) {
        String id = sku + "-" + UUID.randomUUID();
        if (redis.eval(TAKE, List.of(sku), List.of("1")).equals(0L)) {
            return new Outcome.OutOfStock(id, List.of());
        }
        redis.rpush(SALES, id);
        return new Outcome.Sold(id);
    }

    Outcome deduct(Order order) {
        if (redis.exists(order.id())) {
            return new Outcome.Sold(order.id());
        }
        List<String> skus = order.lines().stream().map(line -> line.sku()).toList();
        List<String> units = order.lines().stream()
                .map(line -> Long.toString(line.quantity()))
                .toList();
        String customer = order.customer().orElseThrow();
        boolean limited = skus.contains(Catalogue.LIMITED);
        if (limited && redis.scard(customer) >= Catalogue.LIMIT) {
            return new Outcome.OverLimit(order.id(), Catalogue.LIMITED, Catalogue.LIMIT, Catalogue.LIMIT);
        }
        if (redis.eval(TAKE, skus, units).equals(0L)) {
            return new Outcome.OutOfStock(order.id(), List.of());
        }
        redis.set(order.id(), "sold");
        redis.rpush(SALES, order.id());
        if (limited) {
            redis.sadd(customer, order.id());
        }
        return new Outcome.Sold(order.id());
    }

    Map<String, Level> levels() {
        Map<String, Level> levels = new LinkedHashMap<>();
        for (Item item : Catalogue.ITEMS) {
            long available = Long.parseLong(redis.get(item.sku()));
            levels.put(item.sku(), new Level(item.sku(), available, 0, item.quantity() - available));
        }
        return levels;
    }

    /** Hands on the movements since the last poll. */
    int poll(Consumer<List<JournalEntry>> handler) {
        List<JournalEntry> journal = journal();
        int handled = Integer.parseInt(Objects.requireNonNullElse(redis.get(CURSOR), "0"));
        if (handled >= journal.size()) {
            return 0;
        }
        handler.accept(journal.subList(handled, journal.size()));
        redis.set(CURSOR, Integer.toString(journal.size()));
        return journal.size() - handled;
    }

    List<JournalEntry> journal() {
        List<Movement> movements = new ArrayList<>();
        Catalogue.ITEMS.forEach(item -> movements.add(new Movement.Defined(item)));
        for (String id : redis.lrange(SALES, 0, -1)) {
            Order order =
                    id.startsWith(Catalogue.LOOSE) ? Order.withId(id).line(Catalogue.LOOSE, 1) : Catalogue.order(id);
            movements.add(new Movement.Sold(order, false));
        }
        List<JournalEntry> entries = new ArrayList<>();
        for (Movement movement : movements) {
            entries.add(new JournalEntry("e" + entries.size(), entries.size() + 1, Instant.EPOCH, movement));
        }
        return entries;
    }
}
