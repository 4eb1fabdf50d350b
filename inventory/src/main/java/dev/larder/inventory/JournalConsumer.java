package dev.larder.inventory;

import java.time.Duration;
import java.util.List;

/**
 * Follows a {@link Journal} for a group: in order, and at least once.
 *
 * <p>A group has one page of movements out at a time, so its other consumers are stand-bys. One of them takes the page
 * over when it has gone unacknowledged for {@link InventorySettings#takeoverAfter}. Use a consumer from one thread at
 * a time. It needs no closing.
 */
public interface JournalConsumer {

    /**
     * Hands the next page to {@code handler}, and acknowledges it when the handler returns. If the handler throws, or
     * the process dies, or the acknowledgement is lost, the page comes again.
     *
     * @param wait how long to wait if there is nothing; an interrupt ends the wait and stays set
     * @return how many movements were handled, which is 0 if the handler was not called
     * @throws E if the handler does
     */
    <E extends Exception> int poll(Duration wait, Handler<E> handler) throws E;

    /** Returns the group's {@link Journal#lag}. */
    long lag();

    /**
     * Makes movements take effect elsewhere.
     *
     * @param <E> what it may throw
     */
    @FunctionalInterface
    interface Handler<E extends Exception> {

        /** Handles one or more movements, skipping any whose {@link JournalEntry#id} it has handled before. */
        void handle(List<JournalEntry> entries) throws E;
    }
}
