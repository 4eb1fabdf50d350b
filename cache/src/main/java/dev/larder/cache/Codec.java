package dev.larder.cache;

import dev.larder.cache.internal.codec.PlainCodecs;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Turns values into bytes and back, for a cache that does not store JSON. Any bytes will do. It must be thread-safe.
 *
 * <p>A value that cannot be encoded is returned to the reader but not cached. An entry that cannot be decoded is a
 * miss, and its load replaces it. Both are logged and counted.
 *
 * @param <V> the type of values
 */
public interface Codec<V> {

    /** Returns the codec that stores text as UTF-8, without JSON's quotes. */
    static Codec<String> text() {
        return PlainCodecs.TEXT;
    }

    /** Returns the codec that stores bytes as they are. */
    static Codec<byte[]> bytes() {
        return PlainCodecs.BYTES;
    }

    /** Returns a codec made of two functions. */
    static <V> Codec<V> of(Function<? super V, byte[]> encoder, Function<byte[], ? extends V> decoder) {
        return PlainCodecs.of(encoder, decoder);
    }

    /** Returns the bytes of {@code value}, in an array that nobody will change. */
    byte[] encode(V value);

    /** Returns a new value, never null, or throws. It may keep the array. */
    V decode(byte[] bytes);

    /** Decodes part of an array that it must neither change nor keep. Override it to save a copy. */
    default V decode(byte[] bytes, int offset, int length) {
        return decode(Arrays.copyOfRange(bytes, offset, offset + length));
    }
}
