package dev.larder.examples.support;

/** The body of an example, which {@link Runner} gives its settings. */
@FunctionalInterface
public interface Example {

    /** Runs to the end, or until the thread is interrupted, and cleans up. */
    void run(Settings settings, Report report) throws Exception;
}
