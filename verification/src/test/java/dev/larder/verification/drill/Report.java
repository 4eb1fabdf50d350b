package dev.larder.verification.drill;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.larder.verification.drill.check.Checker;
import dev.larder.verification.drill.check.Evidence;
import dev.larder.verification.drill.check.Findings;
import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Ending;
import dev.larder.verification.drill.history.Op;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What a drill did, and what the checkers made of it. */
record Report(
        Plan plan,
        Path folder,
        Duration length,
        long nearHits,
        Map<Ending, Long> endings,
        Map<String, Long> faults,
        Map<Checker, Findings> findings) {

    private static final int VIOLATIONS_SHOWN = 8;

    static Report of(Plan plan, Path folder, Duration length, long nearHits, Evidence evidence) {
        Map<Checker, Findings> findings = new EnumMap<>(Checker.class);
        for (Checker checker : Checker.values()) {
            findings.put(checker, checker.examine(evidence));
        }
        return new Report(
                plan,
                folder,
                length,
                nearHits,
                evidence.calls().stream()
                        .filter(call -> call.op().area() != Op.Area.NOTE)
                        .collect(groupingBy(Call::ending, TreeMap::new, counting())),
                evidence.timeline().faults().stream()
                        .collect(groupingBy(fault -> fault.what().split(" ", 2)[0], TreeMap::new, counting())),
                findings);
    }

    long operations() {
        return sum(endings);
    }

    long faultCount() {
        return sum(faults);
    }

    private static long sum(Map<?, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    List<String> violations() {
        return findings.values().stream()
                .flatMap(found -> found.violations().stream())
                .toList();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        text.append("%s on %s, seed %d, %d s, history in %s%n"
                .formatted(plan.kit(), plan.topology(), plan.seed(), length.toSeconds(), folder));
        text.append(
                "  %,d operations %s, %,d near-cache hits in this JVM%n".formatted(operations(), endings, nearHits));
        text.append("  %,d faults %s%n".formatted(faultCount(), faults));
        findings.forEach((checker, found) -> {
            text.append("  %-13s %s%n".formatted(checker, found));
            found.violations().stream()
                    .limit(VIOLATIONS_SHOWN)
                    .forEach(violation -> text.append("      %.600s%n".formatted(violation)));
        });
        return text.toString();
    }
}
