package dev.larder.sharding;

import org.jspecify.annotations.Nullable;

/**
 * What a {@link ShardingStrategy} knows of a shard. Its address is left out, so that a shard can move.
 *
 * @param name the shard's name, or null if it is known only by its place in the list
 * @param weight its share of the keys against the other shards'; 0 gives it none
 */
public record Shard(@Nullable String name, int weight) {

    /** The greatest weight. */
    public static final int MAX_WEIGHT = 10_000;

    /**
     * Checks the shard.
     *
     * @throws IllegalArgumentException if the name is empty, or the weight is not from 0 to {@link #MAX_WEIGHT}
     */
    public Shard {
        if (name != null && name.isEmpty()) {
            throw new IllegalArgumentException("A shard's name must not be empty");
        }
        if (weight < 0 || weight > MAX_WEIGHT) {
            throw new IllegalArgumentException("A shard's weight must be from 0 to " + MAX_WEIGHT + ", not " + weight);
        }
    }

    /** Returns a shard of weight 1. */
    public static Shard named(String name) {
        return new Shard(name, 1);
    }

    /** Returns a shard of weight 1 that has no name. */
    public static Shard unnamed() {
        return new Shard(null, 1);
    }

    /** Returns this shard with another weight. */
    public Shard withWeight(int weight) {
        return new Shard(name, weight);
    }
}
