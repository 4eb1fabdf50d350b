package dev.larder.benchmarks.harness;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** Adds to each iteration its latency percentiles, and the CPU that the client and the primaries spent on a call. */
public final class Costs implements InternalProfiler {

    static final Recorder LATENCIES = new Recorder(3);

    private long clientBefore;
    private long redisBefore;

    @Override
    public String getDescription() {
        return "latency and CPU";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        LATENCIES.reset();
        clientBefore = cpuNanos(ProcessHandle.current());
        redisBefore = redisCpuNanos();
    }

    @Override
    public List<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        double calls = (double) result.getMetadata().getAllOps();
        Histogram latencies = LATENCIES.getIntervalHistogram();
        return List.of(
                micros("p50", (double) latencies.getValueAtPercentile(50)),
                micros("p99", (double) latencies.getValueAtPercentile(99)),
                micros("client", (cpuNanos(ProcessHandle.current()) - clientBefore) / calls),
                micros("redis", (redisCpuNanos() - redisBefore) / calls));
    }

    private static long redisCpuNanos() {
        return Stream.of(System.getProperty(Venue.PIDS, "").split(",", -1))
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .mapToLong(Costs::cpuNanos)
                .sum();
    }

    private static long cpuNanos(ProcessHandle process) {
        return process.info().totalCpuDuration().map(Duration::toNanos).orElseThrow();
    }

    private static ScalarResult micros(String label, double nanos) {
        return new ScalarResult(label, nanos / 1000, "us", AggregationPolicy.AVG);
    }
}
