package dev.larder.inventory.internal.sale;

import java.security.SecureRandom;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Makes order ids that are unique but not secret: a count from a random 128-bit start, without a lock for each. */
final class OrderIds {

    private static final SecureRandom RANDOM = new SecureRandom();

    private final long high = RANDOM.nextLong();
    private final AtomicLong low = new AtomicLong(RANDOM.nextLong());

    String next() {
        return new UUID(high, low.getAndIncrement()).toString();
    }
}
