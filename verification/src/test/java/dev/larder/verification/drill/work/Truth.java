package dev.larder.verification.drill.work;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The database behind the caches. Its answers travel slowly at times, so that writes overtake them. */
public record Truth(Board board) {

    /** A row does not exist at every fifth version. */
    private static final int ABSENT_EVERY = 5;

    public record Row(int id, long version) {}

    public Optional<Row> find(int id) {
        return Optional.ofNullable(findAll(Set.of(id)).get(id));
    }

    public Map<Integer, Row> findAll(Set<Integer> ids) {
        Map<Integer, Row> rows = new HashMap<>();
        for (int id : ids) {
            long version = board.version(id);
            if (version % ABSENT_EVERY != 0) {
                rows.put(id, new Row(id, version));
            }
        }
        dawdle();
        return rows;
    }

    /** Describes an answer. "No such row" is given the latest version at which that was true. */
    String describe(int id, Optional<Row> answer) {
        Row row = answer.orElseGet(() -> new Row(id, board.version(id) / ABSENT_EVERY * ABSENT_EVERY));
        return row.id() + "@" + row.version();
    }

    static void dawdle() {
        if (ThreadLocalRandom.current().nextInt(3) == 0) {
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(TimeUnit.MILLISECONDS.toNanos(50)));
        }
    }
}
