package dev.larder.verification.drill.history;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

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

    public void addFault(String name, long from) {
        faults.add(new Span(name, from, System.nanoTime()));
    }

    public void addHazard(Hazard hazard, long from) {
        hazards.add(new Span(hazard.name(), from, System.nanoTime()));
    }

    public void addRecovery(String fault, long from, List<Integer> seats) {
        recoveries.add(new Recovery(new Span("recovery from " + fault, from, System.nanoTime()), seats));
    }

    public List<Span> faults() {
        return faults;
    }

    public List<String> lines() {
        return Stream.of(faults.stream(), hazards.stream(), recoveries.stream().map(Recovery::span))
                .flatMap(spans -> spans)
                .sorted(Comparator.comparingLong(Span::from))
                .map(Span::toString)
                .toList();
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
