package dev.larder.cache.internal.read;

import dev.larder.cache.CacheException;
import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Payload;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.ServerId;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One load of one key in this process. The thread that made it writes to it; those that joined it only read. */
final class Flight<V> {

    /** How a flight ended. */
    sealed interface Outcome<V> {}

    /** An answer, and its encoding from before any caller could change it. */
    record Answered<V>(Optional<V> value, @Nullable Payload payload, boolean stale) implements Outcome<V> {}

    /** A failure that is as true for those who joined. */
    record Failed<V>(CacheException failure) implements Outcome<V> {}

    /** Nothing that others can use: they start over. */
    record Abandoned<V>() implements Outcome<V> {}

    final Key key;
    /** Null for a load without a lease. */
    final @Nullable String token;
    /** When the lease ends. Nobody waits for a flight beyond that. */
    final Deadline expiry;

    volatile @Nullable ServerId grantedBy;

    private final CountDownLatch landed = new CountDownLatch(1);
    private volatile @Nullable Long startedAt;
    private volatile Outcome<V> outcome = new Abandoned<>();

    Flight(Key key, @Nullable String token, Deadline expiry) {
        this.key = key;
        this.token = token;
        this.expiry = expiry;
    }

    /** Call just before the loader. */
    void start() {
        startedAt = System.nanoTime();
    }

    boolean hasStarted() {
        return startedAt != null;
    }

    boolean startsAfter(long nanoTime) {
        Long start = startedAt;
        return start == null || start - nanoTime > 0;
    }

    void conclude(Outcome<V> result) {
        outcome = result;
    }

    /** Wakes those who joined. Unless the flight was concluded, they find it abandoned. */
    void land() {
        landed.countDown();
    }

    Outcome<V> await(Deadline deadline) throws InterruptedException {
        boolean inTime = landed.await(expiry.orEarlier(deadline).remainingNanos(), TimeUnit.NANOSECONDS);
        return inTime ? outcome : new Abandoned<>();
    }
}
