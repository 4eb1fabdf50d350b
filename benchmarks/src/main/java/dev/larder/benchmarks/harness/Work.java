package dev.larder.benchmarks.harness;

import dev.larder.testkit.Race;

/** One client's way to do a row's work. Many threads call it at once, and every call checks its answer. */
public interface Work {

    void call() throws Exception;

    /** Puts back what a call uses up. Only rows of {@link Row#jobs} run it, before each call and off the clock. */
    default void prepare() throws Exception {}

    /** Makes this many calls now, to fill the server, and returns the same work. */
    static Work repeat(int calls, Work work) {
        int callers = 64;
        Race.run(callers, caller -> {
            for (int i = caller; i < calls; i += callers) {
                work.call();
            }
            return caller;
        });
        return work;
    }

    /** Fails the benchmark, which must not time wrong answers. */
    static void check(boolean answerIsRight) {
        if (!answerIsRight) {
            throw new IllegalStateException("Wrong answer");
        }
    }

    /** Sets up one client, and its data. */
    interface Contender {
        Work enter(Stage stage) throws Exception;
    }
}
