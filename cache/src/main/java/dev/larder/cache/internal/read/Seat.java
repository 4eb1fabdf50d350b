package dev.larder.cache.internal.read;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Keyed;
import java.util.Objects;

/** A lookup, and the flight that is to answer it. */
record Seat<K, V>(Lookup<K, V> lookup, Flight<V> flight) implements Keyed {

    @Override
    public Key key() {
        return lookup.key();
    }

    boolean isLeased() {
        return flight.token != null;
    }

    /** Returns whether the lookup read from the server that granted the lease, with no failover in between. */
    boolean hasOneServer() {
        return Objects.equals(flight.grantedBy, lookup.server);
    }

    String token() {
        return Objects.requireNonNull(flight.token);
    }
}
