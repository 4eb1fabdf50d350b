package dev.larder.cache.internal.entry;

import java.security.SecureRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Makes the tokens of leases and marks. No two are alike, in any process. */
public final class Tokens {

    private final String origin = Long.toUnsignedString(new SecureRandom().nextLong(), Character.MAX_RADIX) + '-';
    private final AtomicLong count = new AtomicLong();

    public String next() {
        return origin.concat(Long.toString(count.incrementAndGet(), Character.MAX_RADIX));
    }
}
