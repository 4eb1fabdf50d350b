package dev.larder.cache.internal.read;

import dev.larder.cache.internal.entry.Header;
import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Payload;
import dev.larder.cache.internal.entry.Requests;
import dev.larder.cache.internal.entry.Requests.Claim;
import dev.larder.cache.internal.entry.Requests.Fill;
import dev.larder.cache.internal.entry.Requests.Hold;
import dev.larder.cache.internal.link.Call;
import dev.larder.cache.internal.link.Link;
import dev.larder.cache.internal.support.CacheSettings;
import dev.larder.cache.internal.support.Utf8;
import dev.larder.cache.internal.support.Warning;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.spi.Reply;
import dev.larder.core.spi.ServerId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes, fills and gives up leases. A failure of Redis here never fails a read. */
final class Leases<K, V> {

    /** Hears what became of each claim. A key that has changed since it was read is simply lost. */
    interface Verdicts<K, V> {
        void granted(Seat<K, V> seat);

        /** Called for every claim that is not granted, before the reason if there is one. */
        void lost(Seat<K, V> seat);

        void heldByAnother(Lookup<K, V> lookup, String token);

        /** An update is running, or Redis did not take the lease. */
        void unavailable(Lookup<K, V> lookup);
    }

    private static final Duration LONGEST_TTL = Duration.ofDays(36_500);

    private final Parts<K, V> parts;
    private final CacheSettings settings;
    private final Link link;
    private final @Nullable Function<? super V, Duration> ttlByValue;
    private final Warning oversized = new Warning("{} is not cached: its {} bytes are more than max-value-size");
    private final Warning outlived =
            new Warning("Loading {} outlasted its lease of {} ms, so it is not cached; raise `lease` if that is usual");

    Leases(Parts<K, V> parts, Origin<K, V> origin) {
        this.parts = parts;
        this.settings = parts.settings();
        this.link = parts.link();
        this.ttlByValue = origin.ttlByValue();
    }

    void claim(List<Seat<K, V>> seats, Verdicts<K, V> verdicts) {
        List<Seat<K, V>> contested = new ArrayList<>();
        link.send(link.calls(
                seats,
                batch -> batch.size() == 1 && batch.get(0).lookup().entry.raw() == null
                        ? claimMissing(batch, verdicts, contested)
                        : claimAny(batch, verdicts)));
        if (!contested.isEmpty()) {
            link.send(link.calls(contested, batch -> claimAny(batch, verdicts)));
        }
    }

    /** Returns what to store for a leased load. It is stamped by the server that granted the lease. */
    Fill toFill(Seat<K, V> seat, Optional<V> value, @Nullable Payload payload) {
        if (seat.flight().expiry.hasPassed()) {
            outlived.log(seat.key(), settings.lease().toMillis());
        }
        if (payload != null && payload.length() > settings.maxValueSize()) {
            parts.counters().oversized.increment();
            oversized.log(seat.key(), payload.length());
        } else if (payload != null) {
            try {
                long ttl = ttlMillis(value);
                long grace = value.isPresent() ? settings.staleIfError().toMillis() : 0;
                if (ttl > 0) {
                    ServerId server = Objects.requireNonNull(seat.flight().grantedBy);
                    List<byte[]> entry = parts.layout().format(Header.of(payload, server, ttl, grace), payload);
                    return new Fill(seat.key(), seat.token(), ttl + grace, entry);
                }
            } catch (RuntimeException e) {
                parts.values().noteUnencodable(e);
            }
        }
        return new Fill(seat.key(), seat.token(), 0, List.of());
    }

    void fill(List<Fill> fills) {
        Link.despiteInterrupt(() -> link.send(link.calls(
                fills,
                batch -> Call.of(batch, Requests.fill(batch), reply -> {
                    if (reply.failure() == null && reply.value() instanceof Long stored) {
                        parts.counters().fills.add(stored);
                    } else {
                        releaseLater(batch.stream()
                                .map(fill -> new Hold(fill.key(), fill.token()))
                                .toList());
                    }
                }))));
    }

    /** Gives up leases, and returns the keys whose old values were still there, and so were not invalidated. */
    Set<Key> release(List<Seat<K, V>> seats) {
        Set<Key> intact = new HashSet<>();
        Link.despiteInterrupt(() -> link.send(link.calls(
                holds(seats),
                batch -> Call.of(batch, Requests.release(batch), reply -> {
                    if (reply.failure() != null || !(reply.value() instanceof List<?> kept)) {
                        releaseLater(batch);
                        return;
                    }
                    for (int i = 0; i < batch.size(); i++) {
                        if (kept.get(i).equals(1L)) {
                            intact.add(batch.get(i).key());
                        }
                    }
                }))));
        return intact;
    }

    private Call claimMissing(List<Seat<K, V>> one, Verdicts<K, V> verdicts, List<Seat<K, V>> contested) {
        Seat<K, V> seat = one.get(0);
        return Call.of(one, Requests.claimMissing(claimOf(seat), settings.lease()), reply -> {
            if (reply.failure() != null) {
                fail(one, reply, verdicts);
            } else if (reply.value() == null) {
                contested.add(seat);
            } else {
                judge(seat, Requests.GRANTED, reply.server(), verdicts);
            }
        });
    }

    private Call claimAny(List<Seat<K, V>> batch, Verdicts<K, V> verdicts) {
        List<Claim> claims = batch.stream().map(Leases::claimOf).toList();
        return Call.of(batch, Requests.claim(claims, settings.lease(), parts.layout()), reply -> {
            if (reply.failure() == null && reply.value() instanceof List<?> answers) {
                for (int i = 0; i < batch.size(); i++) {
                    judge(batch.get(i), answers.get(i), reply.server(), verdicts);
                }
            } else {
                fail(batch, reply, verdicts);
            }
        });
    }

    private void judge(Seat<K, V> seat, Object answer, ServerId server, Verdicts<K, V> verdicts) {
        boolean wrongType = answer.equals(Requests.GRANTED_OVER_WRONG_TYPE);
        if (wrongType || answer.equals(Requests.GRANTED)) {
            if (wrongType || seat.lookup().damaged) {
                parts.counters().corrupt.increment();
            }
            seat.flight().grantedBy = server;
            verdicts.granted(seat);
            return;
        }
        verdicts.lost(seat);
        if (answer instanceof byte[]) {
            seat.lookup().server = server;
            verdicts.heldByAnother(seat.lookup(), Utf8.text(answer));
        } else if (answer.equals(Requests.MARKED)) {
            verdicts.unavailable(seat.lookup());
        }
    }

    private void fail(List<Seat<K, V>> batch, Reply reply, Verdicts<K, V> verdicts) {
        if (reply.failure() instanceof OutcomeUnknownException) {
            releaseLater(holds(batch));
        }
        for (Seat<K, V> seat : batch) {
            verdicts.lost(seat);
            verdicts.unavailable(seat.lookup());
        }
    }

    private void releaseLater(List<Hold> batch) {
        link.removeLater(batch, Requests.release(batch), settings.lease());
    }

    private long ttlMillis(Optional<V> value) {
        Duration ttl = settings.ttl();
        if (value.isEmpty()) {
            ttl = shorter(ttl, settings.absentTtl());
        } else if (ttlByValue != null) {
            Duration chosen = Objects.requireNonNull(ttlByValue.apply(value.get()), "ttlByValue returned null");
            ttl = chosen.isNegative() ? Duration.ZERO : shorter(chosen, LONGEST_TTL);
        }
        long millis = ttl.toMillis();
        return millis
                - (long) (millis
                        * settings.ttlJitter()
                        * ThreadLocalRandom.current().nextDouble());
    }

    private static Duration shorter(Duration one, Duration other) {
        return one.compareTo(other) <= 0 ? one : other;
    }

    private static Claim claimOf(Seat<?, ?> seat) {
        return new Claim(seat.key(), seat.token(), seat.lookup().entry, seat.lookup().dueAt);
    }

    private List<Hold> holds(List<Seat<K, V>> seats) {
        return seats.stream().map(seat -> new Hold(seat.key(), seat.token())).toList();
    }
}
