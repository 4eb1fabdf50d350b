package dev.larder.testkit.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.testkit.internal.waiting.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A process that cannot outlive this JVM. Its output goes to a file, so it never blocks on a full pipe. */
public final class Child {
    /** Holds the program back until the reaper knows its id, which {@code exec} keeps. */
    private static final String GATE = "read -r go && exec \"$@\"";

    private final Process process;
    private final Path output;
    private volatile boolean frozen;

    private Child(Process process, Path output) {
        this.process = process;
        this.output = output;
    }

    public static Child start(List<String> command, Path output) {
        List<String> gated = new ArrayList<>(List.of(Reaper.SHELL, "-c", GATE, "larder-testkit"));
        gated.addAll(command);
        try {
            Reaper reaper = Reaper.get();
            Process process = new ProcessBuilder(gated)
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
            reaper.watch(process.pid());
            Child child = new Child(process, output);
            Thread watcher = new Thread(() -> child.watch(reaper), "testkit-process-" + process.pid());
            watcher.setDaemon(true);
            watcher.start();
            child.send("go");
            return child;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start " + command.get(0), e);
        }
    }

    private void watch(Reaper reaper) {
        try {
            process.waitFor();
            reaper.forget(process.pid());
        } catch (InterruptedException e) {
            // A launcher such as exec:java is ending the program's threads; the reaper still knows the process.
            Thread.currentThread().interrupt();
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public boolean isFrozen() {
        return frozen && isAlive();
    }

    /** All that the process has written to its standard output and error. */
    public String output() {
        try {
            return new String(Files.readAllBytes(output), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the output of process " + pid(), e);
        }
    }

    public synchronized void send(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write to process " + pid(), e);
        }
    }

    public int awaitExit() {
        Await.until("process " + pid() + " ends", () -> !isAlive());
        return process.exitValue();
    }

    public void kill() {
        process.destroyForcibly();
        Await.uninterruptibly(process::waitFor);
    }

    /** Also kills the processes that it forked, such as one that writes a snapshot. */
    public void killWithForks() {
        if (isAlive()) {
            List<ProcessHandle> forks = process.children().toList();
            kill();
            forks.forEach(ProcessHandle::destroyForcibly);
        }
    }

    public void terminate() {
        thaw();
        process.destroy();
        awaitExit();
    }

    public synchronized void freeze() {
        if (!isAlive()) {
            throw new IllegalStateException("Cannot freeze process " + pid() + ": it has ended");
        }
        frozen = true;
        signal("STOP");
    }

    public synchronized void thaw() {
        if (isFrozen()) {
            signal("CONT");
            frozen = false;
        }
    }

    private void signal(String name) {
        try {
            Process kill = new ProcessBuilder(Reaper.SHELL, "-c", "kill -s " + name + " " + pid()).start();
            Await.uninterruptibly(kill::waitFor);
            if (kill.exitValue() != 0 && isAlive()) {
                throw new IOException("kill ended with status " + kill.exitValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot send SIG" + name + " to process " + pid(), e);
        }
    }
}
