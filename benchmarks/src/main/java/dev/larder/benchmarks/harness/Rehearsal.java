package dev.larder.benchmarks.harness;

import dev.larder.testkit.Race;
import dev.larder.testkit.Threads;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * Warms a contender up until the JIT compiler is nearly idle. With many callers on few cores the compiler gets hardly
 * any CPU, so a fixed warm-up would favour the clients with the least code. So two rounds in three have only a few.
 */
final class Rehearsal {

    private static final int CALLERS = 8;
    private static final Duration ROUND = Duration.ofMillis(200);
    private static final int MOST_ROUNDS = 30;
    private static final long QUIET_MILLIS = 25;

    private Rehearsal() {}

    static void run(Work work, Row row) {
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        int quietRounds = 0;
        for (int round = 0; round < MOST_ROUNDS && quietRounds < 3; round++) {
            long compiled = compiler.getTotalCompilationTime();
            long end = System.nanoTime() + ROUND.toNanos();
            int callers =
                    round % 3 == 1 || row.venue() == Venue.DELAYED ? row.threads() : Math.min(CALLERS, row.threads());
            Race.run(callers, row.isVirtual() ? Threads.virtualIfAvailable() : Threads.platform(), caller -> {
                Bout.Stopwatch stopwatch = new Bout.Stopwatch();
                while (System.nanoTime() - end < 0) {
                    stopwatch.call(work);
                }
                return caller;
            });
            quietRounds = compiler.getTotalCompilationTime() - compiled < QUIET_MILLIS ? quietRounds + 1 : 0;
        }
    }
}
