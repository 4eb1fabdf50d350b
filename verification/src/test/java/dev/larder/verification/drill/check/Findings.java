package dev.larder.verification.drill.check;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What one checker found. */
public final class Findings {

    private final List<String> violations = new ArrayList<>();
    private long checks;
    private long excused;
    private String remark = "";

    void require(boolean holds, Supplier<String> violation) {
        requireUnless(() -> false, holds, violation);
    }

    /** Counts a breach that the promise's stated limits cover, but does not hold it against the code. */
    void requireUnless(Supplier<Boolean> excuse, boolean holds, Supplier<String> violation) {
        checks++;
        if (!holds && excuse.get()) {
            excused++;
        } else if (!holds) {
            violations.add(violation.get());
        }
    }

    void remark(String text) {
        remark = "; " + text;
    }

    public List<String> violations() {
        return violations;
    }

    public long checks() {
        return checks;
    }

    public long excused() {
        return excused;
    }

    @Override
    public String toString() {
        return "%,d checks, %,d violations, %,d excused%s".formatted(checks, violations.size(), excused, remark);
    }
}
