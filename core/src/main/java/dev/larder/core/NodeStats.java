package dev.larder.core;

/**
 * A snapshot of a client's use of one node. Totals count from when the client connected.
 *
 * @param name the shard's name, or else the node's address
 * @param pooledCommands commands handed to pooled connections
 * @param sharedCommands commands handed to the shared connection
 * @param retries attempts after the first, redirections included
 * @param notSent commands that ended in a {@link NotSentException}
 * @param outcomeUnknown commands that ended in an {@link OutcomeUnknownException}
 * @param active pooled connections in use now
 * @param idle pooled connections unused now
 * @param waiting callers that wait for a pooled connection now
 * @param queued calls on the shared connection now
 */
public record NodeStats(
        String name,
        long pooledCommands,
        long sharedCommands,
        long retries,
        long notSent,
        long outcomeUnknown,
        int active,
        int idle,
        int waiting,
        int queued) {}
