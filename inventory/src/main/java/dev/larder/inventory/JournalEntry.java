package dev.larder.inventory;

import java.time.Instant;

/**
 * A movement and its place in the journal.
 *
 * @param id the key to deduplicate on: the same at every delivery, never reused by the inventory (even after Redis has
 *     gone back in time), and at most 40 ASCII characters
 * @param number counts the movements from 1 without gaps; it goes back if Redis does
 * @param time when it happened, on Redis's clock
 * @param movement what happened
 */
public record JournalEntry(String id, long number, Instant time, Movement movement) {}
