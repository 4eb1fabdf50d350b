package dev.larder.benchmarks.report;

import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Sample;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Larder's forks at a row, and those of the best peer that a goal names. */
record Comparison(Row row, Row.Goal goal, Forks larder, Optional<Forks> peer) {

    /** One contender's samples. */
    record Forks(List<Sample> samples) {

        String name() {
            return samples.get(0).contender();
        }

        double median(ToDoubleFunction<Sample> figure) {
            double[] sorted = samples.stream().mapToDouble(figure).sorted().toArray();
            return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
        }

        double rate() {
            return median(Sample::rate);
        }

        /** Returns half the range of the rates, as a share of their median. */
        double spread() {
            var rates = samples.stream().mapToDouble(Sample::rate).summaryStatistics();
            return (rates.getMax() - rates.getMin()) / 2 / rate();
        }
    }

    static Comparison of(Row row, Row.Goal goal, List<Sample> samples) {
        List<Forks> all = samples.stream().collect(Collectors.groupingBy(Sample::contender)).values().stream()
                .map(Forks::new)
                .toList();
        return new Comparison(
                row,
                goal,
                all.stream()
                        .filter(forks -> forks.name().equals(Row.LARDER))
                        .findFirst()
                        .orElseThrow(),
                all.stream()
                        .filter(forks ->
                                !forks.name().equals(Row.LARDER) && forks.name().endsWith(goal.peers()))
                        .max(Comparator.comparingDouble(Forks::rate)));
    }

    double ratio() {
        return larder.rate() / peer.orElseThrow().rate();
    }

    boolean hasTarget() {
        return goal.ratio() > 0 && peer.isPresent();
    }

    boolean isMet() {
        return ratio() >= goal.ratio();
    }

    String callers() {
        return String.format(Locale.ROOT, "%,d", row.threads()) + (row.isVirtual() ? " virtual" : "");
    }
}
