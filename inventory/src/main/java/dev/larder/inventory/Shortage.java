package dev.larder.inventory;

/**
 * A line that could not be filled.
 *
 * @param sku what was asked for
 * @param wanted how many units
 * @param available how many there were
 */
public record Shortage(String sku, long wanted, long available) {}
