package dev.larder.cache.internal.codec;

import dev.larder.cache.Codec;
import dev.larder.cache.internal.support.Utf8;
import java.util.function.Function;

/** Text and bytes, stored as they are. */
public final class PlainCodecs {

    public static final Codec<String> TEXT = of(text -> Utf8.encode(text, "The text"), Utf8::text);
    public static final Codec<byte[]> BYTES = of(byte[]::clone, bytes -> bytes);

    private PlainCodecs() {}

    public static <V> Codec<V> of(Function<? super V, byte[]> encoder, Function<byte[], ? extends V> decoder) {
        return new Codec<>() {
            @Override
            public byte[] encode(V value) {
                return encoder.apply(value);
            }

            @Override
            public V decode(byte[] bytes) {
                return decoder.apply(bytes);
            }
        };
    }
}
