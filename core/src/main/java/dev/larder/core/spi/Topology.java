package dev.larder.core.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which node owns a key. Routing, splitting and retrying are done above it, the same for every topology.
 *
 * <p>Keys fall into numbered groups (slots, shards), and one command may name keys of one group only. Implementations
 * are thread-safe and do not block.
 */
public interface Topology {

    /** Returns the group of a key that was given as bytes. */
    int groupOf(byte[] key);

    /** Returns the group of a key that was given as text. */
    int groupOf(String key);

    /**
     * Returns the owner of a group.
     *
     * @throws dev.larder.core.NotSentException if it is not known
     */
    Node nodeOf(int group);

    /** Returns every node that owns keys. */
    List<Node> nodes();

    /** Returns the key in which each node stores this topology's own record; counts and scans leave it out. */
    default @Nullable String recordKey() {
        return null;
    }

    /** Builds a topology for one client. */
    @FunctionalInterface
    interface Factory {
        /** Returns a topology of nodes from {@code nodes}. It may do I/O, and throws to fail {@code Redis.connect}. */
        Topology create(NodeFactory nodes);
    }
}
