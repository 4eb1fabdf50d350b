package dev.larder.core.internal.topology;

import dev.larder.core.spi.Topology;

/** A topology with all keys on one primary, so that any command can go there as it is. */
public interface Unpartitioned extends Topology {

    @Override
    default int groupOf(byte[] key) {
        return 0;
    }

    @Override
    default int groupOf(String key) {
        return 0;
    }
}
