package dev.larder.benchmarks.rows;

import static dev.larder.benchmarks.harness.Work.check;

import dev.larder.benchmarks.harness.Stage;
import dev.larder.benchmarks.harness.Work;
import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Keys that each have a value of their own, and the plain work on them. */
final class Strings {

    final String[] keys;
    final String[] values;

    Strings(int count, int valueBytes) {
        keys = IntStream.range(0, count).mapToObj(i -> "product:" + i).toArray(String[]::new);
        values = IntStream.range(0, count)
                .mapToObj(i -> (i + " lorem ipsum ").repeat(valueBytes / 14 + 1).substring(0, valueBytes))
                .toArray(String[]::new);
    }

    static Strings usual() {
        return new Strings(10_000, 250);
    }

    Strings storeOn(Stage stage) {
        try (Redis redis = stage.larder();
                RedisPipeline pipeline = redis.pipelined()) {
            for (int i = 0; i < keys.length; i++) {
                pipeline.set(keys[i], values[i]);
            }
        }
        return this;
    }

    int any() {
        return ThreadLocalRandom.current().nextInt(keys.length);
    }

    Work gets(UnaryOperator<String> get) {
        return () -> {
            int i = any();
            check(values[i].equals(get.apply(keys[i])));
        };
    }

    Work sets(BinaryOperator<String> set) {
        return () -> {
            int i = any();
            check(set.apply(keys[i], values[i]).equals("OK"));
        };
    }
}
