package dev.larder.benchmarks.harness;

/** One client's way to do a row's work. Many threads call it at once, and every call checks its answer. */
public interface Work {

    void call() throws Exception;

    /** Puts back what a call uses up. Only rows of {@link Row#jobs} run it, before each call and off the clock. */
    default void prepare() throws Exception {}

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
