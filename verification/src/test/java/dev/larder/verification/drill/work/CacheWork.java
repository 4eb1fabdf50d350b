package dev.larder.verification.drill.work;

import static java.util.stream.Collectors.joining;

import dev.larder.cache.CacheAside;
import dev.larder.cache.Invalidation;
import dev.larder.verification.drill.history.Op;
import dev.larder.verification.drill.work.Truth.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Reads and writes of some rows of the {@link Truth} through one cache. */
public final class CacheWork {

    /** How many rows a cache has. */
    static final int ROWS = Board.ROWS / 2;

    /** These get half of the calls, so that loads and writes meet. In the others a stale entry would stay to be seen. */
    private static final int HOT_ROWS = 2;

    private final Truth truth;
    private final int firstRow;

    public CacheWork(Truth truth, int firstRow) {
        this.truth = truth;
        this.firstRow = firstRow;
    }

    /** What any cache can do. */
    public List<Move> basics(IntFunction<Optional<Row>> get, Function<List<Integer>, Invalidation> invalidate) {
        return List.of(
                new Move(14, worker -> {
                    int row = rows(worker, 1).get(0);
                    worker.call(Op.READ, Integer.toString(row), "", () -> truth.describe(row, get.apply(row)));
                }),
                new Move(2, worker -> {
                    List<Integer> rows = rows(worker, 1 + worker.random().nextInt(2));
                    worker.call(Op.INVALIDATE, text(rows), "", () -> {
                        String versions = commit(rows);
                        return describe(invalidate.apply(rows), versions);
                    });
                }));
    }

    /** {@code afterCommit} runs in each update, between its commit and its invalidation. */
    List<Move> all(CacheAside<Integer, Row> cache, Runnable afterCommit) {
        List<Move> moves = new ArrayList<>(basics(cache::get, cache::invalidateAll));
        moves.add(new Move(4, worker -> readAll(worker, cache)));
        moves.add(new Move(5, worker -> peek(worker, cache)));
        moves.add(new Move(2, worker -> {
            if (worker.random().nextInt(12) == 0) {
                clear(worker, cache);
            } else {
                update(worker, cache, afterCommit);
            }
        }));
        return moves;
    }

    private void readAll(Worker worker, CacheAside<Integer, Row> cache) {
        List<Integer> rows = rows(worker, 5);
        worker.call(Op.READ_ALL, text(rows), "", () -> {
            Map<Integer, Row> found = cache.getAll(rows);
            return rows.stream()
                    .map(row -> truth.describe(row, Optional.ofNullable(found.get(row))))
                    .collect(joining(","));
        });
    }

    private void peek(Worker worker, CacheAside<Integer, Row> cache) {
        int row = rows(worker, 1).get(0);
        worker.call(Op.PEEK, Integer.toString(row), "", () -> {
            Optional<Row> cached = cache.getIfPresent(row);
            return cached.isEmpty() ? "-" : truth.describe(row, cached);
        });
    }

    private void update(Worker worker, CacheAside<Integer, Row> cache, Runnable afterCommit) {
        List<Integer> rows = rows(worker, 1 + worker.random().nextInt(2));
        worker.call(Op.UPDATE, text(rows), "", () -> {
            long start = System.nanoTime();
            StringBuilder versions = new StringBuilder();
            Invalidation invalidation = cache.update(rows.subList(0, 1), update -> {
                rows.stream().skip(1).forEach(update::add);
                Truth.dawdle();
                versions.append(commit(rows));
                worker.note(Op.COMMIT, text(rows), start, versions.toString());
                afterCommit.run();
                Truth.dawdle();
            });
            return describe(invalidation, versions.toString());
        });
    }

    private void clear(Worker worker, CacheAside<Integer, Row> cache) {
        List<Integer> rows = rows(worker, ROWS);
        worker.call(Op.CLEAR, text(rows), "", () -> {
            String versions = commit(rows);
            cache.clear();
            return describe(new Invalidation.Done(), versions);
        });
    }

    private String commit(List<Integer> rows) {
        return text(rows.stream().map(truth.board()::commit).toList());
    }

    private static String describe(Invalidation invalidation, String versions) {
        return (invalidation.isDone() ? "done," : "deferred,") + versions;
    }

    private List<Integer> rows(Worker worker, int count) {
        SplittableRandom random = worker.random();
        return IntStream.generate(() -> firstRow + random.nextInt(random.nextBoolean() ? HOT_ROWS : ROWS))
                .distinct()
                .limit(count)
                .boxed()
                .toList();
    }

    private static String text(List<?> items) {
        return items.stream().map(Object::toString).collect(joining(","));
    }
}
