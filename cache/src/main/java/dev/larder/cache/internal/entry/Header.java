package dev.larder.cache.internal.entry;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.larder.cache.internal.support.Utf8;
import dev.larder.core.spi.ServerId;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The words that every entry starts with. A payload only ever follows a whole header, so no value can pass for a lease,
 * a mark or an absence. {@code entry.lua} reads the same format.
 *
 * <pre>
 * lease TOKEN
 * mark TOKEN UNTIL ...
 * [reload TOKEN UNTIL] value  STAMP TTL GRACE SIZE
 * [reload TOKEN UNTIL] absent STAMP TTL GRACE SIZE
 * </pre>
 *
 * @param lease the token of the load that may fill or replace the entry
 * @param stamp names the life of the server that granted the lease under which the entry was loaded
 * @param ttl how long the entry was to be fresh, in ms
 * @param grace how much longer Redis keeps it, in ms
 * @param size the bytes that belong to it after the header, by which damage is noticed
 * @param end where the header ends
 */
public record Header(Kind kind, @Nullable String lease, long stamp, long ttl, long grace, long size, int end) {

    /** An entry's first word. */
    public enum Kind {
        VALUE("value "),
        ABSENT("absent "),
        LEASE("lease "),
        MARK("mark ");

        private final String word;

        Kind(String word) {
            this.word = word;
        }
    }

    private static final Kind[] KINDS = Kind.values();
    private static final int MAX_DIGITS = 15;

    /** Returns the stamp of entries that were loaded under a lease from {@code server}. */
    public static long stampOf(ServerId server) {
        return Integer.toUnsignedLong(Long.hashCode(server.stamp()));
    }

    /** Returns the header of a new entry, to be filled in by a layout. */
    public static Header of(Payload payload, ServerId server, long ttl, long grace) {
        return new Header(payload.isAbsent() ? Kind.ABSENT : Kind.VALUE, null, stampOf(server), ttl, grace, 0, 0);
    }

    static byte[] lease(String token) {
        return Utf8.bytes(Kind.LEASE.word + token);
    }

    /** Returns the header at the start of {@code bytes}, or null if there is none. */
    static @Nullable Header parse(byte[] bytes) {
        Words words = new Words(bytes);
        String lease = null;
        if (words.skip("reload ")) {
            lease = words.next();
            words.number(10);
        }
        for (Kind kind : KINDS) {
            if (words.skip(kind.word)) {
                return switch (kind) {
                    case LEASE -> new Header(kind, words.next(), 0, 0, 0, 0, 0);
                    case MARK -> new Header(kind, null, 0, 0, 0, 0, 0);
                    case VALUE, ABSENT -> parseNumbers(kind, lease, words);
                };
            }
        }
        return null;
    }

    private static @Nullable Header parseNumbers(Kind kind, @Nullable String lease, Words words) {
        long stamp = words.number(16);
        long ttl = words.number(10);
        long grace = words.number(10);
        long size = words.number(10);
        return (stamp | ttl | grace | size) < 0 ? null : new Header(kind, lease, stamp, ttl, grace, size, words.at);
    }

    /** Returns this header's words for an entry of {@code size} bytes. */
    byte[] format(long size) {
        return Utf8.bytes(kind.word + Long.toHexString(stamp) + ' ' + ttl + ' ' + grace + ' ' + size);
    }

    /** Returns this header's words, a space, and the payload. */
    byte[] formatWith(Payload payload) {
        byte[] words = format(payload.length());
        byte[] entry = Arrays.copyOf(words, words.length + 1 + payload.length());
        entry[words.length] = ' ';
        System.arraycopy(payload.bytes(), payload.offset(), entry, words.length + 1, payload.length());
        return entry;
    }

    /** Reads words that end at a space or at the end, without making strings of those that a hit needs. */
    private static final class Words {
        private final byte[] bytes;
        private int at;

        Words(byte[] bytes) {
            this.bytes = bytes;
        }

        boolean skip(String word) {
            for (int i = 0; i < word.length(); i++) {
                if (at + i == bytes.length || bytes[at + i] != word.charAt(i)) {
                    return false;
                }
            }
            at += word.length();
            return true;
        }

        String next() {
            int start = at;
            return new String(bytes, start, advance() - start, US_ASCII);
        }

        /** Returns -1 if the word is not a number. */
        long number(int radix) {
            int start = at;
            int end = advance();
            long number = end == start || end - start > MAX_DIGITS ? -1 : 0;
            for (int i = start; i < end && number >= 0; i++) {
                int digit = Character.digit(bytes[i] & 0xFF, radix);
                number = digit < 0 ? -1 : number * radix + digit;
            }
            return number;
        }

        private int advance() {
            int end = at;
            while (end < bytes.length && bytes[end] != ' ') {
                end++;
            }
            at = Math.min(end + 1, bytes.length);
            return end;
        }
    }
}
