package dev.larder.sharding;

import java.util.List;

/**
 * What a rebalance would do. The counts come from a scan, so they are approximate while keys come and go.
 *
 * @param shards every server of either layout, those of the new one first
 * @param moves how many keys go from which shard to which
 * @param misplaced keys that are not where the old layout looks for them. They are moved like any other, so the
 *     application will see them afterwards: delete those that are stale first.
 * @param conflicts keys that have different values on two shards
 * @param obstacles why {@link Rebalancer#apply} would refuse even with the application stopped; empty if it would not
 */
public record RebalancePlan(
        List<Load> shards, List<Move> moves, long misplaced, long conflicts, List<String> obstacles) {

    /** Copies the lists. */
    public RebalancePlan {
        shards = List.copyOf(shards);
        moves = List.copyOf(moves);
        obstacles = List.copyOf(obstacles);
    }

    /**
     * How many keys one shard holds.
     *
     * @param shard its name, or its address if it has none
     * @param before the number now
     * @param after the number once the plan is applied
     */
    public record Load(String shard, long before, long after) {}

    /**
     * Keys that go from one shard to another.
     *
     * @param from the name of the shard that has them
     * @param to the name of the shard that gets them
     * @param keys how many
     */
    public record Move(String from, String to, long keys) {}

    /** Returns how many keys there are. */
    public long keys() {
        return shards.stream().mapToLong(Load::before).sum();
    }

    /** Returns how many keys move. */
    public long keysToMove() {
        return moves.stream().mapToLong(Move::keys).sum();
    }
}
