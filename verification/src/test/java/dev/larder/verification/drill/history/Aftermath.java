package dev.larder.verification.drill.history;

import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Level;
import java.util.List;
import java.util.Map;

/** What Redis holds when the faults and the work are over. */
public record Aftermath(Map<String, List<String>> lists, Map<String, Level> levels, List<JournalEntry> journal) {}
