package dev.larder.verification.drill.history;

import dev.larder.inventory.JournalEntry;

/** A journal entry as the history keeps it: its number, and a digest of all the rest. */
public record Delivery(long number, String digest) {

    public static Delivery of(JournalEntry entry) {
        int movement = entry.movement().toString().hashCode();
        return new Delivery(entry.number(), entry.id() + "#" + Integer.toHexString(movement));
    }

    public static Delivery parse(String text) {
        int split = text.indexOf('=');
        return new Delivery(Long.parseLong(text.substring(0, split)), text.substring(split + 1));
    }

    @Override
    public String toString() {
        return number + "=" + digest;
    }
}
