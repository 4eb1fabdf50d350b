package dev.larder.core.spi;

import org.jspecify.annotations.Nullable;

/** How one {@link Request} ended. */
public interface Reply {

    /**
     * Returns the RESP2 answer: null, a {@code Long}, a {@code byte[]} or a list of those.
     *
     * @throws RuntimeException the {@link #failure}, if there is one
     */
    @Nullable
    Object value();

    /**
     * Returns why there is no answer: a {@code NotSentException}, an {@code OutcomeUnknownException}, the server's
     * error as a {@code JedisDataException}, or the refusal of a new connection (a wrong password or shard layout).
     */
    @Nullable
    RuntimeException failure();

    /**
     * Returns the server that answered.
     *
     * @throws RuntimeException if none did, or if this user may not run {@code INFO}
     */
    ServerId server();

    /** Returns how many replicas acknowledged a request made with {@link Request#thenWait}, and otherwise 0. */
    long replicas();
}
