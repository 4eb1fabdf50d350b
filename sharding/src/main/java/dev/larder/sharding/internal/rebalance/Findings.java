package dev.larder.sharding.internal.rebalance;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Counts keys of one kind, and keeps the first few to show. */
final class Findings {

    private static final int SHOWN = 5;

    private final List<String> examples = new ArrayList<>();
    private long count;

    void add(String example) {
        if (count++ < SHOWN) {
            examples.add(example);
        }
    }

    long count() {
        return count;
    }

    /** Returns {@code sentence} with the keys in place of its {@code %s}, unless there are none. */
    Optional<String> describe(String sentence) {
        String keys = count
                + (count == 1 ? " key (" : " keys (")
                + String.join("; ", examples)
                + (count > SHOWN ? "; ...)" : ")");
        return count == 0 ? Optional.empty() : Optional.of(sentence.replace("%s", keys));
    }
}
