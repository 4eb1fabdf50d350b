package dev.larder.benchmarks.rows;

import java.io.Serializable;

/** A cached value: an immutable record whose JSON is about as long as was asked for. */
public record Product(long id, String name, long priceCents, boolean inStock, String description)
        implements Serializable {

    private static final int OTHER_BYTES = 90;

    static Product of(long id, int jsonBytes) {
        int length = Math.max(0, jsonBytes - OTHER_BYTES);
        String text = "A fine thing to have. ".repeat(length / 22 + 1).substring(0, length);
        return new Product(id, "Product " + id, 999 + id, true, text);
    }

    /** Returns a copy under another id, as an instant loader does. */
    Product withId(long other) {
        return new Product(other, name, priceCents, inStock, description);
    }
}
