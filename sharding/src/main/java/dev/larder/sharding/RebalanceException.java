package dev.larder.sharding;

import org.jspecify.annotations.Nullable;

/** A rebalance was refused or had to stop. No key was lost; the message says why, and what to do. */
public final class RebalanceException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Makes an exception with no cause. */
    public RebalanceException(String message) {
        super(message);
    }

    /** Makes an exception for a failure of a server or a connection. */
    public RebalanceException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
