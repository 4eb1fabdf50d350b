package dev.larder.cache.internal.read;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Tokens;
import dev.larder.core.spi.Deadline;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The loads that one cache object is running: those with a lease by its token, the others by their key. */
final class Flights<V> {

    private final Duration lease;
    private final Tokens tokens = new Tokens();
    private final Map<String, Flight<V>> leased = new ConcurrentHashMap<>();
    private final Map<Key, Flight<V>> unleased = new ConcurrentHashMap<>();

    Flights(Duration lease) {
        this.lease = lease;
    }

    /** Returns a flight with a new token. It can be found from now, since others may read its lease before it does. */
    Flight<V> newLeased(Key key) {
        String token = tokens.next();
        Flight<V> flight = new Flight<>(key, token, Deadline.after(lease));
        leased.put(token, flight);
        return flight;
    }

    Flight<V> newUnleased(Key key) {
        return new Flight<>(key, null, Deadline.after(lease));
    }

    /** Returns the flight that has this token, unless its lease has run out. */
    @Nullable
    Flight<V> holderOf(@Nullable String token) {
        Flight<V> flight = token == null ? null : leased.get(token);
        return flight == null || flight.expiry.hasPassed() ? null : flight;
    }

    /** Returns the key's latest flight without a lease if it is {@code joinable}; else {@code own} takes its place. */
    Flight<V> joinOr(Flight<V> own, Predicate<Flight<V>> joinable) {
        return unleased.merge(own.key, own, (latest, offered) -> joinable.test(latest) ? latest : offered);
    }

    void land(Flight<V> flight) {
        if (flight.token == null) {
            unleased.remove(flight.key, flight);
        } else {
            leased.remove(flight.token);
        }
        flight.land();
    }
}
