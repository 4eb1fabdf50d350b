package dev.larder.cache;

import java.util.List;

/** Whether an invalidation has taken effect everywhere. */
public sealed interface Invalidation {

    /** Returns whether this is {@link Done}. */
    default boolean isDone() {
        return this instanceof Done;
    }

    /** Redis acknowledged it for every key. */
    record Done() implements Invalidation {}

    /**
     * Redis did not acknowledge it for some keys. This client sends it again until Redis does, and meanwhile reads those
     * keys from the loader. Other processes may read the old values until then, or until they expire if this client is
     * closed first.
     *
     * @param keys the Redis keys that were missed, such as {@code product:42}
     * @param cause why the first of them was
     */
    record Deferred(List<String> keys, RuntimeException cause) implements Invalidation {
        /** Copies the list. */
        public Deferred {
            keys = List.copyOf(keys);
        }
    }
}
