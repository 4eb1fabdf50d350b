package dev.larder.testkit.internal.process;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Cleans up after this JVM, however it ends.
 *
 * <p>A shutdown hook does not run after {@code kill -9}, so the work is left to a shell that reads from a pipe. Each
 * line names the processes that are running now. The kernel closes the pipe when the JVM dies; the shell then kills
 * the processes of the last line and removes the folder that holds all the testkit's files.
 */
final class Reaper {
    static final String SHELL = "/bin/sh";

    private static final String SCRIPT = """
            trap '' HUP INT TERM
            pids=
            while read -r line; do pids=$line; done
            kill -9 $pids
            command -p rm -rf -- "$1" || { command -p sleep 1; command -p rm -rf -- "$1"; }
            """;

    private static @Nullable Reaper instance;

    private final Set<Long> pids = new HashSet<>();
    private final Path folder;
    private final Process shell;

    private Reaper() throws IOException {
        if (!Files.isExecutable(Path.of(SHELL))) {
            throw new IllegalStateException("The testkit needs " + SHELL + ": use Linux, macOS or WSL");
        }
        folder = Files.createTempDirectory("larder-testkit-").toAbsolutePath();
        shell = new ProcessBuilder(SHELL, "-c", SCRIPT, "larder-reaper", folder.toString())
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    static synchronized Reaper get() throws IOException {
        if (instance == null) {
            instance = new Reaper();
        }
        return instance;
    }

    /** A folder that only this user can enter. */
    Path folder() {
        return folder;
    }

    synchronized void watch(long pid) {
        pids.add(pid);
        announce();
    }

    /** Must follow a process's end, because its id may be given to another. */
    synchronized void forget(long pid) {
        pids.remove(pid);
        announce();
    }

    private void announce() {
        String line = pids.stream().map(String::valueOf).collect(joining(" ", "", "\n"));
        try {
            shell.getOutputStream().write(line.getBytes(US_ASCII));
            shell.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException("The shell that cleans up after this JVM has gone", e);
        }
    }
}
