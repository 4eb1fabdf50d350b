package dev.larder.cache.internal.read;

import dev.larder.cache.internal.codec.Values;
import dev.larder.cache.internal.entry.Header;
import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Layout;
import dev.larder.cache.internal.entry.Payload;
import dev.larder.cache.internal.entry.Requests;
import dev.larder.cache.internal.link.Call;
import dev.larder.cache.internal.link.Link;
import dev.larder.cache.internal.near.NearCache;
import dev.larder.cache.internal.support.CacheSettings;
import dev.larder.cache.internal.support.Warning;
import dev.larder.cache.internal.write.Invalidator;
import dev.larder.core.spi.Reply;
import dev.larder.core.spi.ServerId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads entries with plain commands, answers the lookups that hit, and keeps those answers in the near cache.
 *
 * <p>Where an entry's age matters, a {@code PTTL} goes in the same round trip, so that no client's clock is trusted.
 */
final class Reader<K, V> {

    private static final long NEVER_EXPIRES = -1;
    private static final long LONGEST_MILLIS = TimeUnit.DAYS.toMillis(36_500);

    private final CacheSettings settings;
    private final Layout layout;
    private final Values<V> values;
    private final Link link;
    private final Invalidator invalidator;
    private final @Nullable NearCache<K, V> near;
    private final Warning anonymous = new Warning("Cache {} is bypassed, because it cannot identify the server: {}");

    /** Also becomes true when another client turns out to keep expired values. */
    private volatile boolean timed;

    Reader(Parts<K, V> parts) {
        this.settings = parts.settings();
        this.layout = parts.layout();
        this.values = parts.values();
        this.link = parts.link();
        this.invalidator = parts.invalidator();
        this.near = parts.near();
        this.timed = near != null
                || !settings.refreshAhead().isZero()
                || !settings.staleIfError().isZero();
    }

    void read(List<Lookup<K, V>> lookups) {
        if (timed) {
            readTimed(lookups);
            return;
        }
        if (lookups.size() == 1) {
            Key key = lookups.get(0).key();
            if (prepare(lookups.get(0))) {
                accept(lookups, link.send(key, layout.read(List.of(key))));
            }
        } else {
            link.send(batches(lookups).stream().map(this::readOf).toList());
        }
        if (timed) {
            readTimed(lookups.stream().filter(Lookup::isOpen).toList());
        }
    }

    private void readTimed(List<Lookup<K, V>> lookups) {
        try {
            List<Call> calls = new ArrayList<>();
            for (List<Lookup<K, V>> batch : batches(lookups)) {
                batch.forEach(lookup -> calls.add(timeOf(lookup)));
                calls.add(readOf(batch));
            }
            link.send(calls);
        } finally {
            for (Lookup<K, V> lookup : lookups) {
                if (near != null && lookup.reservation != null) {
                    near.release(lookup.reservation);
                    lookup.reservation = null;
                }
            }
        }
    }

    /** Prepares the lookups, and returns those that may be read, split up by command. */
    private List<List<Lookup<K, V>>> batches(List<Lookup<K, V>> lookups) {
        List<Lookup<K, V>> readable = new ArrayList<>(lookups.size());
        for (Lookup<K, V> lookup : lookups) {
            if (prepare(lookup)) {
                readable.add(lookup);
            }
        }
        return layout.readsMany()
                ? link.batches(readable)
                : readable.stream().map(List::of).toList();
    }

    /** Reserves before it checks, so that an invalidation which is deferred in between voids the reservation. */
    private boolean prepare(Lookup<K, V> lookup) {
        lookup.forgetRead();
        if (near != null) {
            lookup.reservation = near.reserve(lookup.asked, lookup.key());
        }
        return !invalidator.owes(lookup.key());
    }

    /** It weighs nothing, and so stays in the round trip of the read that follows it. */
    private Call timeOf(Lookup<K, V> lookup) {
        return new Call(lookup.key(), 0, Requests.timeToLive(lookup.key()), reply -> {
            if (reply.failure() == null && reply.value() instanceof Long pttl) {
                lookup.pttl = pttl;
            }
        });
    }

    private Call readOf(List<Lookup<K, V>> batch) {
        List<Key> keys = new ArrayList<>(batch.size());
        batch.forEach(lookup -> keys.add(lookup.key()));
        return Call.of(batch, layout.read(keys), reply -> accept(batch, reply));
    }

    private void accept(List<Lookup<K, V>> batch, Reply reply) {
        RuntimeException failure = reply.failure();
        if (failure != null) {
            batch.get(0).reached = Link.isWrongType(failure); // Only a read of one key gets that answer.
            return;
        }
        ServerId server = serverOf(reply);
        if (server == null) {
            return;
        }
        Object value = reply.value();
        for (int i = 0; i < batch.size(); i++) {
            accept(batch.get(i), batch.size() == 1 ? value : ((List<?>) Objects.requireNonNull(value)).get(i), server);
        }
    }

    private void accept(Lookup<K, V> lookup, @Nullable Object reply, ServerId server) {
        lookup.reached = true;
        lookup.server = server;
        lookup.entry = layout.parse(reply);
        Header header = lookup.entry.header();
        Payload payload = lookup.entry.payload();
        if (header == null || payload == null) {
            lookup.damaged = lookup.entry.isDamaged();
            return;
        }
        if (header.stamp() != Header.stampOf(server) && !settings.keepAfterFailover()) {
            return;
        }
        long freshFor = freshFor(header, lookup.pttl);
        if (header.grace() > 0 && !settings.staleIfError().isZero()) {
            lookup.fallback = payload;
        }
        if (header.grace() > 0 && freshFor <= 0) {
            lookup.dueAt = header.grace();
            timed = true;
            return;
        }
        Optional<V> value = values.decode(payload);
        lookup.answer = value;
        lookup.damaged = value == null;
        if (value == null || freshFor <= 0) {
            return;
        }
        long ahead = Math.min(settings.refreshAhead().toMillis(), header.ttl() / 2);
        if (freshFor <= ahead) {
            lookup.dueAt = header.lease() == null ? Long.valueOf(header.grace() + ahead) : null;
        } else if (near != null && lookup.reservation != null) {
            long expiresAt = lookup.askedAt + TimeUnit.MILLISECONDS.toNanos(freshFor - ahead);
            near.install(lookup.reservation, server, payload, value, expiresAt);
        }
    }

    /** Returns the milliseconds until the entry expires, or 0 if they are not known. */
    private static long freshFor(Header header, long pttl) {
        long whole = Math.min(header.ttl(), LONGEST_MILLIS);
        if (pttl < 0) {
            return pttl == NEVER_EXPIRES ? whole : 0;
        }
        return Math.min(whole, pttl - header.grace());
    }

    private @Nullable ServerId serverOf(Reply reply) {
        try {
            return reply.server();
        } catch (RuntimeException e) {
            anonymous.log(settings.name(), e.getMessage());
            return null;
        }
    }
}
