package dev.larder.examples.support;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What an example prints, and whether all that it checked was true. Not thread-safe. */
public final class Report {

    private final PrintWriter out;
    private boolean passed = true;

    Report(PrintWriter out) {
        this.out = out;
    }

    /** Prints a line. */
    @FormatMethod
    public void line(String format, @Nullable Object... values) {
        out.println(String.format(Locale.ROOT, format, values));
        out.flush();
    }

    /** Prints a label, and a line beside it. */
    @FormatMethod
    public void row(String label, @FormatString String format, @Nullable Object... values) {
        show(label, String.format(Locale.ROOT, format, values));
    }

    /** Prints a label, and a value beside it. */
    public void show(String label, Object value) {
        line("%-15s%s", label, value);
    }

    /** Prints a claim. If it does not hold, the example's exit status is 1. */
    public void check(String claim, boolean holds) {
        show(holds ? "ok" : "FAILED", claim);
        passed &= holds;
    }

    boolean passed() {
        return passed;
    }
}
