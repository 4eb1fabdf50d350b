package dev.larder.core.internal.topology;

import dev.larder.core.spi.Node;
import dev.larder.core.spi.Topology;

/** A topology that is learned from the servers and changes, so a call that failed on one node may succeed on another. */
public interface Discovered extends Topology {

    /** Hears that a node could not serve a call. Does not block. */
    void suspect(Node node);

    /** Returns a number that changes whenever keys get another owner. */
    long version();
}
