package dev.larder.cache.internal.entry;

import dev.larder.cache.internal.support.Utf8;
import java.lang.invoke.MethodType;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns a cache's keys into Redis keys.
 *
 * <p>The near cache files an entry under its <em>id</em>, which it must find both from a caller's key, without
 * allocating, and from a Redis key that the server reports. A key of a built-in type is its own id, since its text can
 * be parsed. Any other key's id is its text.
 */
public final class KeyFormat<K> {

    /** The longest text of a key, in chars. */
    public static final int MAX_LENGTH = 4096;

    private static final Map<Class<?>, Function<String, ?>> PARSERS = Map.of(
            String.class, text -> text,
            Long.class, Long::valueOf,
            Integer.class, Integer::valueOf,
            Short.class, Short::valueOf,
            Byte.class, Byte::valueOf,
            Boolean.class, Boolean::valueOf,
            BigInteger.class, BigInteger::new,
            UUID.class, UUID::fromString,
            LocalDate.class, LocalDate::parse,
            Instant.class, Instant::parse);

    private final String prefixText;
    private final Key prefix;
    private final Function<? super K, String> toText;
    private final @Nullable Function<String, ?> parser;

    private KeyFormat(String prefix, Function<? super K, String> toText, @Nullable Function<String, ?> parser) {
        this.prefixText = prefix;
        this.prefix = new Key(Utf8.bytes(prefix));
        this.toText = toText;
        this.parser = parser;
    }

    /** Returns the format for a type, which needs a key function unless it has a stable text form. */
    public static <K> KeyFormat<K> of(String prefix, Class<K> type, @Nullable Function<? super K, String> function) {
        if (function != null) {
            return new KeyFormat<>(prefix, function, null);
        }
        if (type.isEnum()) {
            Function<K, String> name = key -> ((Enum<?>) key).name();
            Map<String, K> constants =
                    Arrays.stream(type.getEnumConstants()).collect(Collectors.toMap(name, key -> key));
            return new KeyFormat<>(prefix, name, constants::get);
        }
        Function<String, ?> parser =
                PARSERS.get(MethodType.methodType(type).wrap().returnType());
        if (parser == null) {
            throw new IllegalArgumentException("Keys of type " + type.getTypeName()
                    + " have no text form that is sure to be unique and stable; give the builder a keyFunction");
        }
        return new KeyFormat<>(prefix, Object::toString, parser);
    }

    public Key prefix() {
        return prefix;
    }

    /** Returns the Redis key, or throws if {@code key} cannot have one. */
    public Key redisKey(K key) {
        String text = text(key);
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "A cache key has " + text.length() + " characters; the limit is " + MAX_LENGTH);
        }
        return new Key(Utf8.encode(prefixText.concat(text), "A cache key"));
    }

    public Object id(K key) {
        return parser == null ? text(key) : present(key);
    }

    /** Returns the id of a Redis key that has the prefix, or null if no key of this cache is written so. */
    public @Nullable Object idOf(Key key) {
        String text = key.toString().substring(prefixText.length());
        try {
            return parser == null ? text : parser.apply(text);
        } catch (RuntimeException notOurs) {
            return null;
        }
    }

    private String text(K key) {
        return Objects.requireNonNull(toText.apply(present(key)), "The key function returned null");
    }

    private K present(K key) {
        return Objects.requireNonNull(key, "A cache key must not be null");
    }
}
