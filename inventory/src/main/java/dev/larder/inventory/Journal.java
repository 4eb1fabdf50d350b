package dev.larder.inventory;

import java.util.stream.Stream;

/**
 * Every movement of an inventory, in order, written by the script that made it. A movement is kept for the retention
 * period, and after that until every group has acknowledged it. Like a sale, it is handed on only once it is
 * replicated. Works while the inventory is halted. Thread-safe.
 */
public interface Journal {

    /**
     * Returns a consumer. A new group is registered, and starts at the oldest movement that is kept.
     *
     * @param group who follows the journal, such as "ledger"; each group gets every movement
     * @param name this consumer among the group's; one that restarts under its old name resumes without waiting
     */
    JournalConsumer consumer(String group, String name);

    /** Returns how many movements a group has not acknowledged, counting those that it is working on. */
    long lag(String group);

    /** Forgets a group, so that the journal no longer waits for it. A consumer that polls again registers it anew. */
    void removeGroup(String group);

    /** Returns the movements that are kept, oldest first, fetching them as the stream is read. Affects no group. */
    Stream<JournalEntry> entries();
}
