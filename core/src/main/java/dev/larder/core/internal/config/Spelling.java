package dev.larder.core.internal.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Guesses which setting a mistyped key was meant to be. */
public final class Spelling {

    private static final int MOST_EDITS = 2;

    private Spelling() {}

    /** Returns "; did you mean ...?" with the nearest of the {@code known} paths, or nothing if none is near. */
    public static String hint(String path, Collection<String> known) {
        String parent = path.substring(0, path.lastIndexOf('.') + 1);
        String key = path.substring(parent.length()).toLowerCase(Locale.ROOT);
        return known.stream()
                .filter(name -> name.startsWith(parent))
                .map(name -> name.substring(parent.length()).replaceFirst("\\..*", ""))
                .filter(name -> edits(key, name) <= MOST_EDITS)
                .min(Comparator.comparingInt(name -> edits(key, name)))
                .map(name -> "; did you mean " + name + "?")
                .orElse("");
    }

    /** Levenshtein distance, one row at a time. */
    private static int edits(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replace = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
