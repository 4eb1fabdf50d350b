package dev.larder.verification.drill.history;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What was done to the servers and clients, and when. Any thread may add to it. */
public final class Timeline {

    /** A time in which Redis itself takes away the ground for a promise. */
    public enum Hazard {
        /** What a primary acknowledges may never reach the replica that takes over. */
        LOST_WRITES,
        /** A primary that was replaced can be reached, and may not know. What it acknowledges is lost. */
        DEPOSED_PRIMARY,
        /** Keys with a TTL are evicted. */
        EVICTION
    }

    public record Span(String what, long from, long to) {

        public boolean overlaps(long start, long end) {
            return start <= to && end >= from;
        }

        @Override
        public String toString() {
            return "%d..%d ms %s".formatted(from / 1_000_000, to / 1_000_000, what);
        }
    }

    /** The time that the clients in some seats were given to get back to work, with the servers whole. */
    public record Recovery(Span span, List<Integer> seats) {}

    private final List<Span> faults = new CopyOnWriteArrayList<>();
    private final List<Span> hazards = new CopyOnWriteArrayList<>();
    private final List<Recovery> recoveries = new CopyOnWriteArrayList<>();

    private final Path file;

    /** Keeps a copy in the folder, for whoever looks into a failure. */
    public Timeline(Path folder) {
        file = folder.resolve("timeline.txt");
    }

    private Span endNow(String what, long from) {
        Span span = new Span(what, from, System.nanoTime());
        try {
            Files.writeString(file, span + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return span;
    }

    public void addFault(String name, long from) {
        faults.add(endNow(name, from));
    }

    public void addHazard(Hazard hazard, long from) {
        hazards.add(endNow(hazard.name(), from));
    }

    public void addRecovery(String fault, long from, List<Integer> seats) {
        recoveries.add(new Recovery(endNow("recovery from " + fault, from), seats));
    }

    public List<Span> faults() {
        return faults;
    }

    public List<Recovery> recoveries() {
        return recoveries;
    }

    public boolean has(Hazard hazard, long start, long end) {
        for (Span span : hazards) {
            if (span.overlaps(start, end) && span.what().equals(hazard.name())) {
                return true;
            }
        }
        return false;
    }

    public boolean has(Hazard hazard, Call call) {
        return has(hazard, call.start(), call.end());
    }
}
