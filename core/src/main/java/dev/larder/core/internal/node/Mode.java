package dev.larder.core.internal.node;

/** What a call needs of its connection, from least to most. */
public enum Mode {
    /** Any connection, even one that turns out to be dead: the call can be sent again. */
    REPEATABLE,
    /** Any connection that is alive. */
    ONCE,
    /** A connection of its own, until the deadline. */
    EXCLUSIVE,
    /** A connection of its own, on which the server is told to wait. */
    BLOCKING,
    /** A new connection that has done nothing but log in. */
    BARE,
    /** A connection of its own, which the caller keeps afterwards. */
    KEPT;

    boolean mayShare() {
        return this == REPEATABLE || this == ONCE;
    }

    /** Returns the mode that serves both this one and {@code other}. */
    public Mode and(Mode other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
