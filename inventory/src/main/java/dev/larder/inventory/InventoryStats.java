package dev.larder.inventory;

/**
 * What this client has done with an inventory since it first opened it. Answers to repeated requests count again.
 *
 * @param sold {@code Sold} answers to {@code deduct} and {@code confirm}
 * @param held {@code Held} answers to {@code reserve}
 * @param refused refusals of {@code deduct} and {@code reserve}
 * @param batches script calls that carried requests about orders
 * @param batchedRequests requests in those calls
 * @param lostReplies attempts whose reply was lost, or that no replica acknowledged
 * @param unknownOutcomes calls that ended in {@code OutcomeUnknownException}
 * @param queued requests waiting to be sent now
 */
public record InventoryStats(
        long sold,
        long held,
        long refused,
        long batches,
        long batchedRequests,
        long lostReplies,
        long unknownOutcomes,
        int queued) {}
