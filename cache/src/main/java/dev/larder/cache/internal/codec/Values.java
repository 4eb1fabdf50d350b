package dev.larder.cache.internal.codec;

import dev.larder.cache.Codec;
import dev.larder.cache.internal.entry.Payload;
import dev.larder.cache.internal.support.Counters;
import dev.larder.cache.internal.support.Warning;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cache's codec, made safe: its failures are logged, and never fail a read that the loader can answer. */
@SuppressWarnings("NullableOptional") // Empty is "there is no such key"; null is "no answer".
public final class Values<V> {

    private final String cache;
    private final Codec<V> codec;
    private final boolean shareable;
    private final Counters counters;
    private final Warning notEncoded = new Warning("Cache {} returned a value without storing it");
    private final Warning notDecoded = new Warning("Cache {} could not decode an entry, and treats it as a miss");

    public Values(String cache, Codec<V> codec, boolean shareable, Counters counters) {
        this.cache = cache;
        this.codec = codec;
        this.shareable = shareable;
        this.counters = counters;
    }

    /** Returns whether callers may be handed one and the same object. */
    public boolean areShareable() {
        return shareable;
    }

    /** Returns null if the codec fails. */
    public @Nullable Payload encode(Optional<V> value) {
        try {
            return value.isEmpty()
                    ? Payload.ABSENT
                    : new Payload(Objects.requireNonNull(codec.encode(value.get()), "The codec returned null"), 0);
        } catch (RuntimeException e) {
            noteUnencodable(e);
            return null;
        }
    }

    /** Counts and logs a value that could not be made into an entry. */
    public void noteUnencodable(RuntimeException cause) {
        counters.unencodable.increment();
        notEncoded.log(cache, cause);
    }

    /** Returns a new object, or null if the codec fails. */
    public @Nullable Optional<V> decode(Payload payload) {
        try {
            return payload.isAbsent()
                    ? Optional.empty()
                    : Optional.of(codec.decode(payload.bytes(), payload.offset(), payload.length()));
        } catch (RuntimeException e) {
            notDecoded.log(cache, e);
            return null;
        }
    }
}
