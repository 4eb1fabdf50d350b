package dev.larder.benchmarks.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Measures one row. Contenders take turns, a fork each, so that a drifting machine treats them alike. A peer that is
 * far behind the best peer after one fork cannot become the comparison, and gets no more.
 */
public record Match(Row row, int forks, String contenders, List<String> jvmArguments, Consumer<Sample> progress) {

    private static final double FAR_BEHIND = 0.8;
    private static final TimeValue WARM_UP = TimeValue.milliseconds(500);
    private static final TimeValue MEASUREMENT = TimeValue.milliseconds(1500);

    public List<Sample> play() {
        return row.venue().host(venue -> {
            List<Sample> samples = new ArrayList<>();
            for (int fork = 0; fork < forks; fork++) {
                for (String contender : row.contenders().keySet()) {
                    if (contender.matches(contenders) && (fork == 0 || isInTheRunning(contender, samples))) {
                        samples.add(fork(contender, venue));
                        progress.accept(samples.get(samples.size() - 1));
                    }
                }
            }
            return samples;
        });
    }

    private boolean isInTheRunning(String contender, List<Sample> samples) {
        return contender.equals(Row.LARDER)
                || row.goals().stream()
                        .filter(goal -> contender.endsWith(goal.peers()))
                        .anyMatch(goal -> best(samples, contender) >= FAR_BEHIND * bestPeer(samples, goal.peers()));
    }

    private static double best(List<Sample> samples, String contender) {
        return samples.stream()
                .filter(sample -> sample.contender().equals(contender))
                .mapToDouble(Sample::rate)
                .max()
                .orElseThrow();
    }

    private static double bestPeer(List<Sample> samples, String peers) {
        return samples.stream()
                .filter(sample -> !sample.contender().equals(Row.LARDER)
                        && sample.contender().endsWith(peers))
                .mapToDouble(Sample::rate)
                .max()
                .orElseThrow();
    }

    private Sample fork(String contender, List<String> venue) {
        List<String> arguments =
                new ArrayList<>(List.of("-Xms1g", "-Xmx1g", "-XX:+UseTransparentHugePages", "-XX:+AlwaysPreTouch"));
        arguments.addAll(venue);
        arguments.addAll(jvmArguments);
        if (row.isVirtual()) {
            arguments.add("-Djmh.executor=VIRTUAL");
        }
        try {
            RunResult result = new Runner(new OptionsBuilder()
                            .include(Bout.class.getName() + (row.isJobs() ? ".job" : ".call"))
                            .param("row", row.id())
                            .param("contender", contender)
                            .threads(row.threads())
                            .forks(1)
                            .warmupIterations(1)
                            .warmupTime(row.isJobs() ? MEASUREMENT : WARM_UP)
                            .measurementIterations(1)
                            .measurementTime(MEASUREMENT)
                            .timeout(TimeValue.minutes(2))
                            .addProfiler(GCProfiler.class)
                            .addProfiler(Costs.class)
                            .jvmArgs(arguments.toArray(String[]::new))
                            .shouldFailOnError(true)
                            .verbosity(VerboseMode.SILENT)
                            .build())
                    .runSingle();
            return new Sample(
                    contender,
                    result.getPrimaryResult().getScore() * row.itemsPerCall(),
                    score(result, "p50"),
                    score(result, "p99"),
                    score(result, "gc.alloc.rate.norm"),
                    score(result, "client"),
                    score(result, "redis"));
        } catch (RunnerException e) {
            throw new IllegalStateException(contender + " failed at " + row.id(), e);
        }
    }

    private static double score(RunResult result, String label) {
        Result<?> secondary = result.getSecondaryResults().get(label);
        return secondary == null ? Double.NaN : secondary.getScore();
    }
}
