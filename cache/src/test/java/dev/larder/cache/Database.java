package dev.larder.cache;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The source of truth. Every key from 1 up has a product, at the price 1 until it is changed. */
final class Database {

    final List<Set<Long>> bulkLoads = new CopyOnWriteArrayList<>();
    volatile boolean down;

    private final Map<Long, Long> prices = new ConcurrentHashMap<>();
    private final AtomicInteger loads = new AtomicInteger();
    private final Queue<Gate> gates = new ConcurrentLinkedQueue<>();

    void setPrice(long id, long price) {
        prices.put(id, price);
    }

    /** Makes the next load stop after it has read. */
    Gate pauseNextLoad() {
        Gate gate = new Gate();
        gates.add(gate);
        return gate;
    }

    int loads() {
        return loads.get();
    }

    Optional<Product> find(long id) throws Exception {
        return Optional.ofNullable(read(Set.of(id)).get(id));
    }

    Map<Long, Product> findAll(Set<Long> ids) throws Exception {
        bulkLoads.add(Set.copyOf(ids));
        return read(ids);
    }

    private Map<Long, Product> read(Set<Long> ids) throws Exception {
        loads.incrementAndGet();
        Map<Long, Product> found = new HashMap<>();
        ids.stream().filter(id -> id > 0).forEach(id -> found.put(id, Product.priced(id, prices.getOrDefault(id, 1L))));
        Gate gate = gates.poll();
        if (gate != null) {
            gate.pass();
        }
        if (down) {
            throw new SQLException("the database is down");
        }
        return found;
    }
}
