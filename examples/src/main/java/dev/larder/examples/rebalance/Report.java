package dev.larder.examples.rebalance;

import dev.larder.sharding.RebalancePlan;
import java.io.PrintWriter;
import java.util.Locale;

/** Prints a plan: each shard's share of the keys before and after, and what goes where. */
final class Report {

    private static final int BAR_WIDTH = 25;

    private Report() {}

    static void print(RebalancePlan plan, String verb, PrintWriter out) {
        int width = plan.shards().stream()
                .mapToInt(load -> load.shard().length())
                .max()
                .orElse(0);
        String name = "%-" + Math.max(width, "shard".length()) + "s";
        out.println(format(name + " %19s %19s", "shard", "before", "after"));
        for (RebalancePlan.Load load : plan.shards()) {
            double after = share(load.after(), plan);
            out.println(format(
                    name + " %,12d %5.1f%% %,12d %5.1f%%  %s",
                    load.shard(),
                    load.before(),
                    share(load.before(), plan),
                    load.after(),
                    after,
                    bar(after)));
        }
        plan.moves().forEach(move -> out.println(format("%s -> %s: %,d", move.from(), move.to(), move.keys())));
        out.println(format(
                "%,d of %,d keys %s (%.1f%%); %,d misplaced, %,d in conflict",
                plan.keysToMove(),
                plan.keys(),
                verb,
                share(plan.keysToMove(), plan),
                plan.misplaced(),
                plan.conflicts()));
    }

    static String bar(double percent) {
        int filled = (int) Math.round(percent * BAR_WIDTH / 100);
        return "[" + "#".repeat(filled) + ".".repeat(BAR_WIDTH - filled) + "]";
    }

    private static double share(long keys, RebalancePlan plan) {
        return 100.0 * keys / Math.max(1, plan.keys());
    }

    @SuppressWarnings("AnnotateFormatMethod") // Column widths are known only at run time.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
