package dev.larder.cache.internal.entry;

/** Work on one key, which can be sent in a batch with other such work. */
public interface Keyed {

    /** What one key with nothing to store is taken to weigh. */
    int KEY_WEIGHT = 2048;

    Key key();

    /** Returns roughly what the work costs to send and run, in bytes. */
    default int weight() {
        return KEY_WEIGHT;
    }
}
