package dev.larder.sharding;

import dev.larder.sharding.internal.layout.KeyText;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A key that {@link Rebalancer#plan} found misplaced, or with two different values. Immutable. */
public final class StrayKey {

    private final byte[] key;
    private final String shard;
    private final @Nullable String rival;

    /** Makes a finding; {@code rival} is the shard that has another value under the key, if one does. */
    public StrayKey(byte[] key, String shard, @Nullable String rival) {
        this.key = key.clone();
        this.shard = shard;
        this.rival = rival;
    }

    /** Returns the key. */
    public byte[] key() {
        return key.clone();
    }

    /** Returns the name of the shard on which it was found. */
    public String shard() {
        return shard;
    }

    /** Returns the name of a shard that has a different value under the same key. */
    public Optional<String> conflictsWith() {
        return Optional.ofNullable(rival);
    }

    /** Describes the finding, with the key quoted as {@code redis-cli} takes it. */
    @Override
    public String toString() {
        return KeyText.quote(key)
                + (rival == null ? " is misplaced on " + shard : " on " + shard + " differs from its copy on " + rival);
    }
}
