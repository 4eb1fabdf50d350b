package dev.larder.benchmarks.rows;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What is on sale, how much of each, and which SKUs the next buyer wants one of. */
record Demand(List<String> skus, long stock, Supplier<List<String>> carts) {

    private static final long PLENTY = 1_000_000_000;

    static Demand hot() {
        List<String> phone = List.of("phone");
        return new Demand(phone, PLENTY, () -> phone);
    }

    static Demand soldOut() {
        return new Demand(hot().skus, 0, hot().carts);
    }

    static Demand carts(int lines) {
        List<String> skus = skus(1000);
        return new Demand(skus, PLENTY, () -> {
            int first = ThreadLocalRandom.current().nextInt(skus.size() - lines);
            return skus.subList(first, first + lines);
        });
    }

    /** The SKU of rank r is wanted about in proportion to 1/r. */
    static Demand zipf(int count) {
        List<String> skus = skus(count);
        return new Demand(
                skus,
                PLENTY,
                () -> List.of(skus.get(
                        (int) Math.pow(count, ThreadLocalRandom.current().nextDouble()) - 1)));
    }

    /** Returns a UUID that does not queue for the secure generator. */
    static String newOrderId() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    private static List<String> skus(int count) {
        return IntStream.range(0, count).mapToObj(i -> "sku-" + i).toList();
    }
}
