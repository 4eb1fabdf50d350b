package dev.larder.cache.internal.read;

import dev.larder.cache.CacheException;
import dev.larder.cache.LoadFailedException;
import dev.larder.cache.LoadRejectedException;
import dev.larder.cache.internal.codec.Values;
import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Payload;
import dev.larder.cache.internal.entry.Requests.Fill;
import dev.larder.cache.internal.entry.Requests.Hold;
import dev.larder.cache.internal.read.Flight.Answered;
import dev.larder.cache.internal.read.Flight.Failed;
import dev.larder.cache.internal.read.Flight.Outcome;
import dev.larder.cache.internal.support.Counters;
import dev.larder.cache.internal.support.Warning;
import dev.larder.core.spi.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Answers lookups that missed. One key is a batch of one.
 *
 * <p>The work goes in rounds. In each, a lookup gets the key's lease and loads, or joins a load in this process, or
 * waits for another process's lease, or, where no lease can be had, loads without one and stores nothing. What is still
 * open after a round is read again. A thread finishes its own loads before it waits for anyone, so bulk reads that
 * overlap cannot deadlock.
 *
 * <p>Joining must not bring back a value from before an invalidation. A lookup therefore joins a leased load only if
 * it saw that very lease on the server that granted it, which proves that nothing had voided it; and an unleased load
 * only if that starts after the lookup did.
 */
final class Misses<K, V> {

    /** After this many rounds, or two whole leases, a lookup stops waiting for others and loads for itself. */
    private static final int MAX_ROUNDS = 16;

    private final Reader<K, V> reader;
    private final Loads<K, V> loads;
    private final Leases<K, V> leases;
    private final Flights<V> flights;
    private final Vigils vigils;
    private final Values<V> values;
    private final Counters counters;
    private final Duration patience;
    private final Warning servedStale = new Warning("Keeping an old value in use. {}");

    Misses(Parts<K, V> parts, Origin<K, V> origin, Reader<K, V> reader) {
        this.reader = reader;
        this.loads = new Loads<>(parts, origin);
        this.leases = new Leases<>(parts, origin);
        this.flights = new Flights<>(parts.settings().lease());
        this.vigils = new Vigils(parts.link());
        this.values = parts.values();
        this.counters = parts.counters();
        this.patience = parts.settings().lease().multipliedBy(2);
    }

    /** Gives an answer to each of these lookups, which are for different keys and have been read, or throws. */
    void resolve(List<Lookup<K, V>> lookups) {
        loads.refuseRecursion(lookups);
        for (List<Lookup<K, V>> open : loads.perCall(lookups)) {
            Deadline deadline = Deadline.after(patience);
            for (int number = 1; !open.isEmpty(); number++) {
                Round round = new Round(number > MAX_ROUNDS || deadline.hasPassed() ? Mode.ALONE : Mode.TOGETHER);
                round.load(open);
                round.await(open, deadline);
                open = stillOpen(open);
                if (!open.isEmpty()) {
                    reader.read(open);
                    open = stillOpen(open);
                }
            }
        }
    }

    /** Loads again the values of these lookups whose leases can be had at once. */
    void refresh(List<Lookup<K, V>> lookups) {
        loads.perCall(lookups).forEach(some -> new Round(Mode.REFRESH).load(some));
    }

    private List<Lookup<K, V>> stillOpen(List<Lookup<K, V>> lookups) {
        List<Lookup<K, V>> open = new ArrayList<>(lookups);
        open.removeIf(lookup -> !lookup.isOpen());
        return open;
    }

    private enum Mode {
        TOGETHER,
        ALONE,
        REFRESH
    }

    private final class Round implements Leases.Verdicts<K, V> {
        private final Mode mode;
        private final List<Seat<K, V>> claims = new ArrayList<>();
        private final List<Seat<K, V>> own = new ArrayList<>();
        private final List<Seat<K, V>> joined = new ArrayList<>();
        private final List<Hold> foreign = new ArrayList<>();

        Round(Mode mode) {
            this.mode = mode;
        }

        void load(List<Lookup<K, V>> lookups) {
            try {
                lookups.forEach(this::place);
                leases.claim(claims, this);
                if (!own.isEmpty()) {
                    loadOwn();
                }
            } finally {
                claims.forEach(seat -> flights.land(seat.flight()));
                own.forEach(seat -> flights.land(seat.flight()));
            }
        }

        void await(List<Lookup<K, V>> lookups, Deadline deadline) {
            try {
                if (!foreign.isEmpty()) {
                    vigils.await(foreign, deadline);
                }
                for (Seat<K, V> seat : joined) {
                    adopt(seat, seat.flight().await(deadline));
                }
            } catch (InterruptedException e) {
                throw loads.failure(lookups, e);
            }
        }

        private void place(Lookup<K, V> lookup) {
            if (mode == Mode.ALONE || lookup.uncopyable) {
                own.add(new Seat<>(lookup, flights.newUnleased(lookup.key())));
            } else if (!lookup.reached) {
                unavailable(lookup);
            } else if (flights.holderOf(lookup.entry.lease()) != null) {
                heldByAnother(lookup, Objects.requireNonNull(lookup.entry.lease()));
            } else {
                claims.add(new Seat<>(lookup, flights.newLeased(lookup.key())));
            }
        }

        @Override
        public void granted(Seat<K, V> seat) {
            own.add(seat);
        }

        @Override
        public void lost(Seat<K, V> seat) {
            flights.land(seat.flight());
        }

        @Override
        public void heldByAnother(Lookup<K, V> lookup, String token) {
            Flight<V> local = flights.holderOf(token);
            if (local == null) {
                foreign.add(new Hold(lookup.key(), token));
            } else if (isJoinable(local)) {
                joined.add(new Seat<>(lookup, local));
            } else {
                unavailable(lookup);
            }
        }

        @Override
        public void unavailable(Lookup<K, V> lookup) {
            if (mode == Mode.REFRESH) {
                return;
            }
            Flight<V> offered = flights.newUnleased(lookup.key());
            Flight<V> flight = flights.joinOr(offered, other -> isJoinable(other) && other.startsAfter(lookup.askedAt));
            (flight.equals(offered) ? own : joined).add(new Seat<>(lookup, flight));
        }

        /** A loader must not wait for a load that is queued for a turn, which might be the turn that it has. */
        private boolean isJoinable(Flight<V> flight) {
            return mode == Mode.TOGETHER
                    && !flight.expiry.hasPassed()
                    && (flight.hasStarted() || !loads.isInsideLoader());
        }

        private void loadOwn() {
            List<Lookup<K, V>> lookups = new ArrayList<>(own.size());
            own.forEach(seat -> lookups.add(seat.lookup()));
            try {
                store(loads.load(
                        lookups, () -> own.forEach(seat -> seat.flight().start())));
            } catch (CacheException failure) {
                fallBack(failure);
            } catch (Error fatal) {
                release();
                throw fatal;
            }
        }

        private void store(List<Optional<V>> answers) {
            List<Fill> fills = new ArrayList<>(own.size());
            for (int i = 0; i < own.size(); i++) {
                Seat<K, V> seat = own.get(i);
                Optional<V> answer = answers.get(i);
                Payload payload = values.encode(answer);
                seat.lookup().answer = answer;
                seat.flight().conclude(new Answered<>(answer, payload, false));
                if (seat.isLeased()) {
                    fills.add(leases.toFill(seat, answer, payload));
                }
            }
            if (mode == Mode.REFRESH) {
                counters.refreshes.add(own.size());
            }
            leases.fill(fills);
        }

        /** Serves expired values where that is allowed, and throws if any lookup is left without an answer. */
        private void fallBack(CacheException failure) {
            Set<Key> intact = release();
            if (Thread.currentThread().isInterrupted()) {
                throw failure; // An interrupt is this caller's affair; those who joined start over.
            }
            for (Seat<K, V> seat : own) {
                Payload old = intact.contains(seat.key()) && seat.hasOneServer() ? seat.lookup().fallback : null;
                Optional<V> answer = old == null ? null : values.decode(old);
                seat.lookup().answer = answer;
                seat.flight().conclude(answer == null ? new Failed<>(failure) : new Answered<>(answer, old, true));
            }
            if (own.stream().anyMatch(seat -> seat.lookup().isOpen())) {
                throw failure;
            }
            counters.staleServed.add(mode == Mode.REFRESH ? 0 : own.size());
            servedStale.log(failure.getMessage());
        }

        private Set<Key> release() {
            return leases.release(own.stream().filter(Seat::isLeased).toList());
        }

        private void adopt(Seat<K, V> seat, Outcome<V> outcome) {
            if (outcome instanceof Failed<V> failed) {
                throw anew(failed.failure());
            }
            Lookup<K, V> lookup = seat.lookup();
            if ((!seat.isLeased() || seat.hasOneServer()) && outcome instanceof Answered<V> answered) {
                Payload payload = answered.payload();
                if (values.areShareable()) {
                    lookup.answer = answered.value();
                } else if (payload != null) {
                    lookup.answer = values.decode(payload);
                }
                lookup.uncopyable = lookup.isOpen();
                counters.staleServed.add(answered.stale() ? 1 : 0);
            }
        }
    }

    /** Gives a caller that joined its own exception, with its own stack. */
    private static CacheException anew(CacheException failure) {
        String message = String.valueOf(failure.getMessage());
        return failure instanceof LoadRejectedException
                ? new LoadRejectedException(message)
                : new LoadFailedException(message, Objects.requireNonNull(failure.getCause()));
    }
}
