package dev.larder.inventory.internal.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToIntFunction;

/** Cuts work into script calls that each hold Redis only briefly. */
public final class Pages {

    /** A page is full once it has this many cart lines or SKUs. */
    public static final int LINES = 128;

    private Pages() {}

    public static <T> List<List<T>> of(Collection<T> all) {
        return of(all, one -> 1);
    }

    public static <T> List<List<T>> of(Collection<T> all, ToIntFunction<T> lines) {
        List<List<T>> pages = new ArrayList<>();
        int filled = LINES;
        for (T one : all) {
            if (filled >= LINES) {
                pages.add(new ArrayList<>());
                filled = 0;
            }
            pages.get(pages.size() - 1).add(one);
            filled += lines.applyAsInt(one);
        }
        return pages;
    }
}
