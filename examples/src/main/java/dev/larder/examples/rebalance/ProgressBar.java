package dev.larder.examples.rebalance;

import dev.larder.sharding.Rebalancer.Progress;
import java.io.PrintWriter;
import java.util.Locale;

/** One line that is redrawn whenever the percentage changes. */
final class ProgressBar implements AutoCloseable {

    private final PrintWriter out;
    private int shown = -1;

    ProgressBar(PrintWriter out) {
        this.out = out;
    }

    void show(Progress progress) {
        int percent = progress.total() == 0 ? 100 : (int) (100 * progress.moved() / progress.total());
        if (percent != shown) {
            shown = percent;
            out.printf(
                    Locale.ROOT,
                    "\r%s %3d%%  %,d of %,d keys",
                    Report.bar(percent),
                    percent,
                    progress.moved(),
                    progress.total());
            out.flush();
        }
    }

    @Override
    public void close() {
        if (shown >= 0) {
            out.println();
        }
    }
}
