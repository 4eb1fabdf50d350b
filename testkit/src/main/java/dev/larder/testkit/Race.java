package dev.larder.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Releases many callers at the same moment, each on its own thread, and collects what they return. */
public final class Race {
    private Race() {}

    /** What each caller does. */
    @FunctionalInterface
    public interface Caller<T extends @Nullable Object> {
        /** Runs the caller with this number, counted from 0. */
        T call(int number) throws Exception;
    }

    /** As {@link #run(int, ThreadFactory, Caller)}, on platform threads. */
    public static <T extends @Nullable Object> List<T> run(int callers, Caller<T> caller) {
        return run(callers, Threads.platform(), caller);
    }

    /**
     * Returns the callers' results in the order of their numbers, once all have ended. An interrupt, such as a test's
     * timeout, is passed on to them.
     *
     * @throws IllegalStateException if a caller threw; the cause is the failure with the lowest number
     */
    public static <T extends @Nullable Object> List<T> run(int callers, ThreadFactory threads, Caller<T> caller) {
        CountDownLatch ready = new CountDownLatch(callers);
        List<FutureTask<T>> tasks = new ArrayList<>();
        List<Thread> started = new ArrayList<>();
        try {
            for (int i = 0; i < callers; i++) {
                int number = i;
                tasks.add(new FutureTask<>(() -> {
                    ready.countDown();
                    ready.await();
                    return caller.call(number);
                }));
                started.add(threads.newThread(tasks.get(i)));
                started.get(i).start();
            }
            for (Thread thread : started) {
                thread.join();
            }
            return results(tasks);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + callers + " callers", e);
        } finally {
            started.forEach(Thread::interrupt);
        }
    }

    private static <T extends @Nullable Object> List<T> results(List<FutureTask<T>> tasks) throws InterruptedException {
        List<T> results = new ArrayList<>();
        for (FutureTask<T> task : tasks) {
            try {
                results.add(task.get());
            } catch (ExecutionException e) {
                throw new IllegalStateException("Caller " + results.size() + " failed: " + e.getCause(), e.getCause());
            }
        }
        return results;
    }
}
