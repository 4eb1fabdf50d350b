package dev.larder.inventory;

import java.util.List;
import java.util.Map;

/**
 * What {@link Inventory#reconcile} found and did.
 *
 * @param restored ids of the shop's sales that Redis did not have as sold, and now has
 * @param unlisted sales that Redis has and the shop's books did not; they stay sold
 * @param cancelledHolds ids of holds that were cancelled because their units turned out to be sold
 * @param oversold for each SKU of which more is sold than was put in, by how many units; the shop must refund or
 *     restock them
 */
public record Reconciliation(
        List<String> restored, List<Order> unlisted, List<String> cancelledHolds, Map<String, Long> oversold) {}
