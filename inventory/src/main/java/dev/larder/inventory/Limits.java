package dev.larder.inventory;

import java.time.Duration;

/** The limits on input. Anything past them is refused with {@code IllegalArgumentException} before it is sent. */
public final class Limits {

    /** The most bytes, in UTF-8, of an id, SKU, customer or journal group. Any text that is not empty will do. */
    public static final int MAX_TEXT_BYTES = 256;

    /** The most SKUs in an order or a refund. */
    public static final int MAX_LINES = 100;

    /** The most units in one line. */
    public static final long MAX_QUANTITY = 1_000_000_000L;

    /** The most units of one SKU that can be put in. */
    public static final long MAX_STOCK = 1_000_000_000_000_000L;

    /** The longest that a hold can be asked to last. */
    public static final Duration MAX_HOLD = Duration.ofDays(365);

    private Limits() {}
}
