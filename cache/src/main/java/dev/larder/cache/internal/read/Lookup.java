package dev.larder.cache.internal.read;

import dev.larder.cache.internal.entry.Entry;
import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Keyed;
import dev.larder.cache.internal.entry.Payload;
import dev.larder.cache.internal.near.NearCache;
import dev.larder.core.spi.ServerId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One caller's question about one key, and what its latest read found. Only that caller's thread touches it. */
@SuppressWarnings("NullableOptional") // Empty is "there is no such key"; null is "no answer".
final class Lookup<K, V> implements Keyed {

    static final long UNTIMED = Long.MIN_VALUE;

    final K asked;
    final long askedAt;
    private final Key key;

    @Nullable
    Optional<V> answer;

    Entry entry = Entry.NOTHING;
    /** False if Redis could not or must not be used. */
    boolean reached;
    /** The server on which the entry, or a lease, was seen. */
    @Nullable
    ServerId server;

    long pttl = UNTIMED;
    boolean damaged;

    /** It joined a load whose value the codec could not copy, so waiting for another would be in vain. */
    boolean uncopyable;
    /** For a value that is to stay while it is loaded again, the highest PTTL at which that is due. */
    @Nullable
    Long dueAt;
    /** What may be served if the loader fails. */
    @Nullable
    Payload fallback;

    NearCache.@Nullable Slot<V> reservation;

    Lookup(K asked, Key key, long askedAt) {
        this.asked = asked;
        this.key = key;
        this.askedAt = askedAt;
    }

    @Override
    public Key key() {
        return key;
    }

    boolean isOpen() {
        return answer == null;
    }

    void forgetRead() {
        entry = Entry.NOTHING;
        reached = false;
        server = null;
        pttl = UNTIMED;
        damaged = false;
        dueAt = null;
        fallback = null;
    }

    /** Returns the same read without its answer, for another thread. */
    Lookup<K, V> reopened() {
        Lookup<K, V> copy = new Lookup<>(asked, key, askedAt);
        copy.entry = entry;
        copy.reached = reached;
        copy.server = server;
        copy.dueAt = dueAt;
        copy.fallback = fallback;
        return copy;
    }
}
