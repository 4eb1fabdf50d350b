package dev.larder.inventory;

import java.time.Instant;
import java.util.List;

/**
 * An inventory's answer. A request that is repeated gets the state that its id is in by then: a {@code reserve} sent
 * again after its confirmation is {@link Sold}. A refusal changes nothing and leaves the id free.
 */
public sealed interface Outcome {

    /** Returns the id of the order, refund or adjustment that was sent. */
    String id();

    /**
     * The order is sold, even if some of it was refunded since.
     *
     * @param id the order
     */
    record Sold(String id) implements Outcome {}

    /**
     * The order's units are set aside.
     *
     * @param id the order
     * @param expiresAt when they return to stock unless it is confirmed, on Redis's clock
     */
    record Held(String id, Instant expiresAt) implements Outcome {}

    /**
     * The order was cancelled, perhaps before it arrived. Its id cannot be used again.
     *
     * @param id the order
     */
    record Cancelled(String id) implements Outcome {}

    /**
     * The order's hold ran out. Its id cannot be used again.
     *
     * @param id the order
     */
    record Expired(String id) implements Outcome {}

    /**
     * The refund is made.
     *
     * @param id the refund
     */
    record Refunded(String id) implements Outcome {}

    /**
     * The adjustment is made.
     *
     * @param id the adjustment
     */
    record Adjusted(String id) implements Outcome {}

    /**
     * Refused: too few units are available.
     *
     * @param id the order or adjustment
     * @param shortages every line that is short
     */
    record OutOfStock(String id, List<Shortage> shortages) implements Outcome {}

    /**
     * Refused: the customer would pass a limit.
     *
     * @param id the order
     * @param sku the first line that is over its limit
     * @param limit the limit per customer
     * @param taken the units that the customer already holds or has bought
     */
    record OverLimit(String id, String sku, long limit, long taken) implements Outcome {}

    /**
     * Refused: not everything asked for is defined.
     *
     * @param id the order or adjustment
     * @param skus every SKU that is not
     */
    record UnknownSku(String id, List<String> skus) implements Outcome {}

    /**
     * Refused: the inventory takes no new orders now.
     *
     * @param id the order
     * @param state why: not open yet, paused or closed
     */
    record NotOnSale(String id, SaleStatus.State state) implements Outcome {}

    /**
     * Refused: the order was never taken, or is past its retention.
     *
     * @param id the order, or the refund that named it
     */
    record UnknownOrder(String id) implements Outcome {}

    /**
     * Refused: the refund is for more than the order bought and has not had refunded.
     *
     * @param id the refund
     * @param sku the first line that asks too much
     * @param refundable how many of its units can be refunded, which is none if the order is not sold
     */
    record OverRefund(String id, String sku, long refundable) implements Outcome {}
}
