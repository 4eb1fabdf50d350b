package dev.larder.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * A Lua script and the type of its reply, for {@link Redis#run}. Immutable, so keep it in a constant.
 *
 * @param <T> the decoded reply
 */
public final class Script<T extends @Nullable Object> {

    /** Decodes an integer. Any other reply, nil included, is a {@code JedisDataException}. */
    public static final Decoder<Long> LONG = reply -> expect(Long.class, "an integer", reply);

    /** Decodes a string or a number as text, and nil as null. */
    @SuppressWarnings("NullAway") // It does not read the nullness of type arguments.
    public static final Decoder<@Nullable String> STRING = Script::text;

    /** Decodes a table of strings or numbers as texts, with null for {@code false}. */
    public static final Decoder<List<@Nullable String>> STRINGS = Script::texts;

    /** Decodes any reply: null, a {@code Long}, a {@code String}, or a list of those. */
    public static final Decoder<@Nullable Object> OBJECT = BuilderFactory.ENCODED_OBJECT::build;

    /** Leaves the reply as it came: null, a {@code Long}, a {@code byte[]}, or a list of those. */
    @SuppressWarnings("NullAway") // As for STRING.
    public static final Decoder<@Nullable Object> RAW = reply -> reply;

    private final String source;
    private final String sha1;
    private final Decoder<T> decoder;

    private Script(String source, Decoder<T> decoder) {
        this.source = source;
        this.sha1 = digest(source);
        this.decoder = decoder;
    }

    /** Returns a script. Pass users' text as keys and arguments; never build the source from it. */
    public static <T extends @Nullable Object> Script<T> of(String source, Decoder<T> decoder) {
        return new Script<>(source, decoder);
    }

    /**
     * Returns the script in a UTF-8 resource, found as by {@link Class#getResource}.
     *
     * @throws IllegalArgumentException if there is no such resource
     */
    public static <T extends @Nullable Object> Script<T> fromResource(Class<?> owner, String name, Decoder<T> decoder) {
        return fromResources(owner, List.of(name), decoder);
    }

    /**
     * Returns several resources joined into one script, so that scripts can share functions.
     *
     * @throws IllegalArgumentException if one of them is missing
     */
    public static <T extends @Nullable Object> Script<T> fromResources(
            Class<?> owner, List<String> names, Decoder<T> decoder) {
        return of(names.stream().map(name -> read(owner, name)).collect(Collectors.joining("\n")), decoder);
    }

    /** Returns the Lua source. */
    public String source() {
        return source;
    }

    /** Returns the name under which servers cache the script. */
    public String sha1() {
        return sha1;
    }

    /** Decodes a raw reply of this script. */
    public T decode(@Nullable Object reply) {
        return decoder.decode(reply);
    }

    @Override
    public String toString() {
        return "Script[" + sha1 + "]";
    }

    /**
     * Turns a script's reply into a Java value.
     *
     * @param <T> the value
     */
    @FunctionalInterface
    public interface Decoder<T extends @Nullable Object> {
        /** Decodes null, a {@code Long}, a {@code byte[]}, or a list of those. */
        T decode(@Nullable Object reply);
    }

    private static @Nullable String text(@Nullable Object reply) {
        if (reply == null) {
            return null;
        }
        return reply instanceof Long ? reply.toString() : new String(expect(byte[].class, "a string", reply), UTF_8);
    }

    private static List<@Nullable String> texts(@Nullable Object reply) {
        List<?> items = expect(List.class, "a table", reply);
        return items.stream().<@Nullable String>map(Script::text).toList();
    }

    private static <R> R expect(Class<R> type, String expected, @Nullable Object reply) {
        if (reply == null || !type.isInstance(reply)) {
            Object actual = reply == null ? "nil" : BuilderFactory.ENCODED_OBJECT.build(reply);
            throw new JedisDataException("The script ran, but returned " + actual + " and not " + expected);
        }
        return type.cast(reply);
    }

    private static String read(Class<?> owner, String name) {
        try (InputStream in = owner.getResourceAsStream(name)) {
            if (in == null) {
                throw new IllegalArgumentException("There is no resource " + name + " beside " + owner.getName());
            }
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the script " + name, e);
        }
    }

    private static String digest(String source) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-1", e);
        }
    }
}
