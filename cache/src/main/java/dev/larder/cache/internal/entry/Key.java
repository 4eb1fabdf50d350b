package dev.larder.cache.internal.entry;

import dev.larder.cache.internal.support.Utf8;
import java.util.Arrays;
import redis.clients.jedis.args.Rawable;

/** A whole Redis key. It is {@link Rawable} so that Jedis does not copy it. */
public final class Key implements Keyed, Rawable, Comparable<Key> {

    private final byte[] bytes;

    public Key(byte[] bytes) {
        this.bytes = bytes;
    }

    @Override
    public byte[] getRaw() {
        return bytes;
    }

    @Override
    public Key key() {
        return this;
    }

    public boolean startsWith(Key prefix) {
        int length = prefix.bytes.length;
        return bytes.length >= length && Arrays.equals(bytes, 0, length, prefix.bytes, 0, length);
    }

    /** Keeps hash tables quick even if many keys have one hash code. */
    @Override
    public int compareTo(Key other) {
        return Arrays.compare(bytes, other.bytes);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Key key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return Utf8.text(bytes);
    }
}
