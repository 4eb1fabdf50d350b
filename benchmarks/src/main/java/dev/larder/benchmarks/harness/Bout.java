package dev.larder.benchmarks.harness;

import dev.larder.benchmarks.rows.Catalogue;
import java.util.Objects;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The one JMH benchmark: one contender at one row. A fork sees a single kind of {@link Work}, so it is inlined. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up.
public class Bout {

    @Param("")
    public String row;

    @Param("")
    public String contender;

    private Stage stage;
    private Work work;

    @Setup
    public void enter() throws Exception {
        Row chosen = Catalogue.row(row);
        stage = new Stage(chosen);
        work = Objects.requireNonNull(chosen.contenders().get(contender)).enter(stage);
        if (!chosen.isJobs()) {
            Rehearsal.run(work, chosen);
        }
        // In a running program, what lives long has been packed together. A contender that allocates nothing would
        // otherwise be timed on entries that are still strewn among the set-up's garbage.
        System.gc();
    }

    @TearDown
    public void leave() {
        stage.close();
    }

    @Benchmark
    public void call(Stopwatch stopwatch) throws Exception {
        stopwatch.call(work);
    }

    @Benchmark
    public void job(Stopwatch stopwatch, Prepared prepared) throws Exception {
        stopwatch.call(work);
    }

    /** Has JMH prepare each job outside its timing. */
    @State(Scope.Thread)
    public static class Prepared {
        @Setup(Level.Invocation)
        public void prepare(Bout bout) throws Exception {
            bout.work.prepare();
        }
    }

    /** Times calls for the percentiles: every slow one, and a sample of those so quick that timing would show. */
    @State(Scope.Thread)
    public static class Stopwatch {

        private static final long NANOS_BETWEEN_SAMPLES = 100_000;

        private long untimed;

        /** Kept apart from JMH's loop, so that what the rehearsal had compiled is what is measured. */
        @CompilerControl(CompilerControl.Mode.DONT_INLINE)
        void call(Work work) throws Exception {
            boolean timed = untimed-- == 0;
            long start = timed ? System.nanoTime() : 0;
            work.call();
            if (timed) {
                long nanos = System.nanoTime() - start;
                Costs.LATENCIES.recordValue(nanos);
                untimed = NANOS_BETWEEN_SAMPLES / Math.max(nanos, 50);
            }
        }
    }
}
