package dev.larder.verification.drill.work;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Measures for how long this process could not run: frozen, collecting garbage, or starved by a busy machine. */
final class Pulse implements AutoCloseable {

    private static final long PERIOD = Duration.ofMillis(10).toNanos();

    private record Beat(long time, long lostBefore) {
        long lostAt(long now) {
            return lostBefore + Math.max(0, now - time - 2 * PERIOD);
        }
    }

    private final Thread thread = new Thread(this::beat, "drill-pulse");
    private volatile Beat last = new Beat(System.nanoTime(), 0);

    Pulse() {
        thread.setDaemon(true);
        thread.start();
    }

    private void beat() {
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(PERIOD);
            long now = System.nanoTime();
            last = new Beat(now, last.lostAt(now));
        }
    }

    /** Returns the nanoseconds lost so far, with those of a pause that the beating thread has yet to notice. */
    long lost() {
        long now = System.nanoTime();
        return last.lostAt(now);
    }

    @Override
    public void close() throws InterruptedException {
        thread.interrupt();
        thread.join();
    }
}
