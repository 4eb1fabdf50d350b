package dev.larder.testkit;

import dev.larder.testkit.internal.process.Child;
import dev.larder.testkit.internal.process.Scratch;
import dev.larder.testkit.internal.waiting.Await;
import java.io.File;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Another JVM on this one's class path, for a client that is to crash or pause. It ends with {@link #close()}, or with
 * this JVM at the latest. A wait that is not met in 45 s throws {@link IllegalStateException}.
 */
public final class ChildJvm implements AutoCloseable {
    private static final List<String> LIGHTWEIGHT =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Dfile.encoding=UTF-8");

    private final Path folder;
    private final Child process;

    private ChildJvm(List<String> command) {
        folder = Scratch.create("jvm");
        process = Child.start(command, folder.resolve("output"));
    }

    /** Runs the class's {@code main} method, and returns without waiting for it. */
    public static ChildJvm start(Class<?> mainClass, String... args) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(LIGHTWEIGHT);
        command.addAll(List.of("-cp", classPathOf(mainClass), mainClass.getName()));
        command.addAll(List.of(args));
        return new ChildJvm(command);
    }

    /** Launchers such as exec:java keep the program's class path in a loader of their own. */
    private static String classPathOf(Class<?> mainClass) {
        List<String> entries = new ArrayList<>();
        if (mainClass.getClassLoader() instanceof URLClassLoader loader) {
            for (URL url : loader.getURLs()) {
                entries.add(Path.of(URI.create(url.toString())).toString());
            }
        }
        entries.add(System.getProperty("java.class.path"));
        return String.join(File.pathSeparator, entries);
    }

    /** The process's id. */
    public long pid() {
        return process.pid();
    }

    /** Whether the process exists, frozen or not. */
    public boolean isAlive() {
        return process.isAlive();
    }

    /** The whole lines that it has written to its standard output and error so far. */
    public List<String> lines() {
        String output = process.output();
        return output.substring(0, output.lastIndexOf('\n') + 1).lines().toList();
    }

    /**
     * Waits for a line of output that contains the text, and returns the first such line.
     *
     * @throws IllegalStateException if the JVM ends without one; the message has its output
     */
    public String awaitLine(String text) {
        Await.until(
                "JVM " + pid() + " prints '" + text + "'",
                () -> !isAlive() || find(text).isPresent());
        return find(text)
                .orElseThrow(() -> new IllegalStateException(
                        "JVM " + pid() + " ended without printing '" + text + "':\n" + process.output()));
    }

    private Optional<String> find(String text) {
        return lines().stream().filter(line -> line.contains(text)).findFirst();
    }

    /** Writes a line to its standard input. */
    public void send(String line) {
        process.send(line);
    }

    /** Waits until it ends, and returns its exit status. */
    public int awaitExit() {
        return process.awaitExit();
    }

    /** Ends it with {@code kill -9}, and waits until it has gone. Its output can still be read. */
    public void kill() {
        process.kill();
    }

    /** Suspends all its threads, as a long pause for garbage collection would. */
    public void freeze() {
        process.freeze();
    }

    /** Lets it go on, if it is frozen. */
    public void thaw() {
        process.thaw();
    }

    /** Kills it and removes its output. */
    @Override
    public void close() {
        process.kill();
        Scratch.delete(folder);
    }
}
