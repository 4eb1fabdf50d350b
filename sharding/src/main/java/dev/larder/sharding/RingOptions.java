package dev.larder.sharding;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What {@code ShardedJedis} was given besides its shards.
 *
 * @param hash the hash of keys and of the ring's points
 * @param keyTags the pattern whose first group is hashed in place of a {@code String} key that has a match, or null
 */
public record RingOptions(Hash hash, @Nullable Pattern keyTags) {

    /** What {@code ShardedJedis} did unless told otherwise: MurmurHash, and no key tags. */
    public static final RingOptions DEFAULT = new RingOptions(Hash.MURMUR, null);

    /** The pattern that {@code ShardedJedis} offered as {@code DEFAULT_KEY_TAG_PATTERN}. */
    public static final Pattern BRACES = Pattern.compile("\\{(.+?)\\}");

    /** The hashes of {@code ShardedJedis}. */
    public enum Hash {
        /** {@code Hashing.MURMUR_HASH}. */
        MURMUR,
        /** {@code Hashing.MD5}. */
        MD5
    }

    /**
     * Checks the options.
     *
     * @throws IllegalArgumentException if the pattern has no group
     */
    public RingOptions {
        if (keyTags != null && keyTags.matcher("").groupCount() == 0) {
            throw new IllegalArgumentException("The key tag pattern " + keyTags + " needs a group round the tag");
        }
    }
}
