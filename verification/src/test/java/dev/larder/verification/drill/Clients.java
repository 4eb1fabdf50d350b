package dev.larder.verification.drill;

import dev.larder.testkit.ChildJvm;
import dev.larder.verification.drill.fault.ClientFault;
import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Call.Caller;
import dev.larder.verification.drill.history.History;
import dev.larder.verification.drill.work.Board;
import dev.larder.verification.drill.work.Crew;
import dev.larder.verification.drill.work.Post;
import dev.larder.verification.drill.work.Terms;
import dev.larder.verification.drill.work.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** A drill's clients, here and in other JVMs, and what can be done to them. Used by one thread at a time. */
final class Clients implements AutoCloseable {

    private static final int NOBODY = -1;
    private static final int INTERRUPTS = 150;
    private static final Duration LONGEST_START = Duration.ofMinutes(2);
    private static final Duration CLERKS_TIMEOUT = Duration.ofSeconds(30);

    private record Child(Caller caller, ChildJvm jvm) {}

    private final Plan plan;
    private final Path folder;
    private final String hocon;
    private final Board board;
    private final List<Caller> everyone = new ArrayList<>();
    private final List<Crew> crews = new ArrayList<>();
    private final List<Child> children = new ArrayList<>();

    private volatile int out = NOBODY;

    Clients(Plan plan, Path folder, String hocon, Board board) {
        this.plan = plan;
        this.folder = folder;
        this.hocon = hocon;
        this.board = board;
    }

    /** Returns a patient client without workers, for before and after the faults. */
    Crew clerk() {
        return connect(new Caller(plan.size().clients(), everyone.size()), CLERKS_TIMEOUT);
    }

    void start() {
        int here = plan.size().clients() - plan.size().childJvms();
        for (int seat = here; seat < plan.size().clients(); seat++) {
            children.add(launch(new Caller(seat, 0)));
        }
        for (int seat = 0; seat < here; seat++) {
            crews.add(connect(new Caller(seat, 0), Terms.TIMEOUT));
        }
        children.forEach(Clients::awaitStart);
        crews.forEach(crew -> crew.start(plan.size().workers(), plan.size().pace()));
    }

    private Crew connect(Caller caller, Duration timeout) {
        everyone.add(caller);
        Post post = new Post(caller, hocon, timeout, board, () -> {});
        return new Crew(post, plan.kit().connect(post), folder, plan.seed());
    }

    private Child launch(Caller caller) {
        everyone.add(caller);
        return new Child(caller, ChildJvm.start(ClientMain.class, ClientMain.arguments(plan, folder, caller, hocon)));
    }

    /** Returns when the client, or its successor, is running again. */
    void inflict(ClientFault fault, SplittableRandom random) throws IOException {
        Child child = children.get(random.nextInt(children.size()));
        out = fault == ClientFault.INTERRUPTS ? NOBODY : child.caller().seat();
        switch (fault) {
            case INTERRUPTS -> {
                for (int i = 0; i < INTERRUPTS; i++) {
                    crews.forEach(Crew::interruptOne);
                    child.jvm().send(ClientMain.INTERRUPT);
                    Waits.sleep(Duration.ofMillis(random.nextInt(15)));
                }
            }
            case CLIENT_FREEZE -> {
                child.jvm().freeze();
                Waits.sleep(Duration.ofMillis(random.nextLong(300, 2 * Terms.LEASE.toMillis())));
                child.jvm().thaw();
            }
            case CLIENT_KILL -> replace(child);
            case DEATH_AFTER_COMMIT -> {
                child.jvm().send(ClientMain.DIE_AFTER_COMMIT);
                child.jvm().awaitExit();
                replace(child);
            }
        }
        out = NOBODY;
    }

    /** Whether the seat's client is frozen, dead or starting. Any thread may ask. */
    boolean isOut(int seat) {
        return seat == out;
    }

    private void replace(Child child) throws IOException {
        bury(child);
        Child successor =
                launch(new Caller(child.caller().seat(), child.caller().life() + 1));
        children.set(children.indexOf(child), successor);
        awaitStart(successor);
    }

    /** On a machine that is short of CPU, a JVM can take longer to start than the testkit waits. */
    private static void awaitStart(Child child) {
        ChildJvm jvm = child.jvm();
        Waits.within(LONGEST_START, () -> !jvm.isAlive() || jvm.lines().contains(ClientMain.WORKING));
        jvm.awaitLine(ClientMain.WORKING);
    }

    private void bury(Child child) throws IOException {
        try (ChildJvm jvm = child.jvm()) {
            jvm.kill();
            Files.write(folder.resolve(child.caller().name() + ".log"), jvm.lines());
        }
    }

    long nearHits() {
        return crews.stream().mapToLong(Crew::nearHits).sum();
    }

    /** Ends the work and closes every client, but leaves the JVMs alive. Returns the threads that are left in them. */
    List<String> stop() throws IOException, InterruptedException {
        children.forEach(child -> child.jvm().send(ClientMain.STOP));
        stopCrews();
        children.forEach(child -> child.jvm().awaitLine(ClientMain.STOPPED));
        return children.stream()
                .flatMap(child -> child.jvm().lines().stream())
                .filter(line -> line.startsWith(ClientMain.THREAD_LEFT))
                .toList();
    }

    private void stopCrews() throws IOException, InterruptedException {
        while (!crews.isEmpty()) {
            crews.remove(0).close();
        }
    }

    /** Returns the calls of every client that there has been, in the order in which they started. */
    List<Call> calls() {
        return everyone.stream()
                .flatMap(caller -> History.read(folder, caller).stream())
                .sorted(Comparator.comparingLong(Call::start))
                .toList();
    }

    @Override
    public void close() throws IOException, InterruptedException {
        for (Child child : children) {
            bury(child);
        }
        stopCrews();
    }
}
