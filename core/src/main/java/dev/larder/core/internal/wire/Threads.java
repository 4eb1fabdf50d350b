package dev.larder.core.internal.wire;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every thread of one client: daemons that start on demand, and have ended when {@link #close} returns. */
public final class Threads implements Executor, AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(Threads.class);
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final Duration LONGEST_CLOSE = Duration.ofSeconds(5);

    private final Set<Thread> started = ConcurrentHashMap.newKeySet();
    private final ExecutorService executor = Executors.newCachedThreadPool(this::newThread);

    @Override
    public void execute(Runnable task) {
        executor.execute(task);
    }

    /** Runs a long task, with {@code role} in its thread's name meanwhile. */
    public void start(String role, Runnable task) {
        execute(() -> {
            Thread thread = Thread.currentThread();
            String name = thread.getName();
            thread.setName(name + " " + role);
            try {
                task.run();
            } finally {
                thread.setName(name);
            }
        });
    }

    @Override
    public void close() {
        executor.shutdownNow();
        boolean interrupted = Thread.interrupted();
        long end = System.nanoTime() + LONGEST_CLOSE.toNanos();
        for (Thread thread : started) {
            if (thread.equals(Thread.currentThread())) {
                continue;
            }
            try {
                TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
            } catch (InterruptedException e) {
                interrupted = true;
            }
            if (thread.isAlive()) {
                log.warn("{} is still running after close; its task ignores interrupts", thread.getName());
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private Thread newThread(Runnable task) {
        started.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
        Thread thread = new Thread(null, task, "larder-" + COUNT.incrementAndGet(), 0, false);
        thread.setDaemon(true);
        started.add(thread);
        return thread;
    }
}
