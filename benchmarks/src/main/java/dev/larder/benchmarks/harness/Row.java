package dev.larder.benchmarks.harness;

import dev.larder.benchmarks.harness.Work.Contender;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One comparison: some work, how many callers do it, and who competes. Set up by chained calls. */
public final class Row {

    /** The contender that the others are compared with. */
    public static final String LARDER = "Larder";

    /** A ratio to reach against the best of the peers whose names end with {@code peers}; 0 if there is no target. */
    public record Goal(String peers, double ratio) {}

    private final String name;
    private final String title;
    private final int threads;
    private final Map<String, Contender> contenders = new LinkedHashMap<>();
    private final List<Goal> goals = new ArrayList<>();
    private Venue venue = Venue.SINGLE;
    private boolean virtual;
    private boolean jobs;
    private int itemsPerCall = 1;

    public Row(String name, String title, int threads) {
        this.name = name;
        this.title = title;
        this.threads = threads;
    }

    public Row larder(Contender contender) {
        return peer(LARDER, contender);
    }

    public Row peer(String peer, Contender contender) {
        contenders.put(peer, contender);
        return this;
    }

    public Row target(double ratio) {
        return target("", ratio);
    }

    public Row target(String peers, double ratio) {
        goals.add(new Goal(peers, ratio));
        return this;
    }

    public Row at(Venue where) {
        venue = where;
        return this;
    }

    public Row onVirtualThreads(boolean yes) {
        virtual = yes;
        return this;
    }

    /** Makes each call a long job over this many items, which are what the rate counts. */
    public Row jobs(int items) {
        jobs = true;
        itemsPerCall = items;
        return this;
    }

    public String id() {
        return name + "." + threads;
    }

    public String title() {
        return title;
    }

    public int threads() {
        return threads;
    }

    public Map<String, Contender> contenders() {
        return contenders;
    }

    public List<Goal> goals() {
        return goals.isEmpty() ? List.of(new Goal("", 0)) : goals;
    }

    public Venue venue() {
        return venue;
    }

    public boolean isVirtual() {
        return virtual;
    }

    public boolean isJobs() {
        return jobs;
    }

    public int itemsPerCall() {
        return itemsPerCall;
    }
}
