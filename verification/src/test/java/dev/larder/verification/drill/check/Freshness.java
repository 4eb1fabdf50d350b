package dev.larder.verification.drill.check;

import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Call.Caller;
import dev.larder.verification.drill.history.Op;
import dev.larder.verification.drill.history.Timeline.Hazard;
import dev.larder.verification.drill.work.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Each write sets a floor under the versions that later reads may return:
 *
 * <ul>
 *   <li>for its own client when it returns, even if its invalidation was deferred;
 *   <li>for all clients when it returns "done";
 *   <li>for all clients already at its commit, if it is an update whose mark cannot have been lost by then.
 * </ul>
 *
 * A near cache has a second to learn of the last two. Nothing is promised of a call that a deposed primary may have
 * served; a breach of that kind is counted as excused.
 */
final class Freshness {

    private static final long NEAR_LAG = Duration.ofSeconds(1).toNanos();

    private enum Audience {
        SELF,
        FAR,
        NEAR
    }

    private record Scope(String row, Audience audience, Caller self) {}

    private record Floor(Scope scope, long from, long version, Call write, boolean firm) {}

    private final Evidence evidence;
    private final Findings findings;
    private final Map<Scope, Floor> highest = new HashMap<>();
    private final Map<Scope, Floor> highestFirm = new HashMap<>();

    Freshness(Evidence evidence, Findings findings) {
        this.evidence = evidence;
        this.findings = findings;
    }

    void check() {
        List<Floor> floors = floors();
        int next = 0;
        for (Call read : evidence.calls(Op.Area.CACHE_READ)) {
            for (; next < floors.size() && floors.get(next).from() < read.start(); next++) {
                raise(floors.get(next));
            }
            if (read.ok() && !read.result().equals("-")) {
                read.results().forEach(answer -> check(read, answer));
            }
        }
    }

    private void raise(Floor floor) {
        highest.merge(floor.scope(), floor, Freshness::higher);
        if (floor.firm()) {
            highestFirm.merge(floor.scope(), floor, Freshness::higher);
        }
    }

    private static Floor higher(Floor old, Floor other) {
        return other.version() > old.version() ? other : old;
    }

    private void check(Call read, String answer) {
        int at = answer.indexOf('@');
        String row = answer.substring(0, at);
        long version = Long.parseLong(answer.substring(at + 1));
        boolean near = read.caller().hasNearCache();
        List<Scope> scopes = List.of(
                new Scope(row, Audience.SELF, read.caller()),
                new Scope(row, near ? Audience.NEAR : Audience.FAR, null));
        long since = read.start() - (near ? NEAR_LAG : 0);
        findings.requireUnless(
                () -> above(version, scopes, highestFirm).isEmpty()
                        || evidence.timeline().has(Hazard.DEPOSED_PRIMARY, since, read.end()),
                above(version, scopes, highest).isEmpty(),
                () -> "A stale read of row " + row + ": " + read + ", after " + above(version, scopes, highestFirm));
    }

    private static List<Call> above(long version, List<Scope> scopes, Map<Scope, Floor> floors) {
        return scopes.stream()
                .map(floors::get)
                .filter(floor -> floor != null && floor.version() > version)
                .map(Floor::write)
                .toList();
    }

    private List<Floor> floors() {
        List<Floor> floors = new ArrayList<>();
        for (Call write : evidence.calls(Op.Area.CACHE_WRITE)) {
            if (write.ok()) {
                List<String> versions =
                        write.results().subList(1, write.results().size());
                boolean firm = !evidence.mayHaveMetDeposedPrimary(write);
                add(floors, write, versions, firm, Audience.SELF);
                if (write.result().startsWith("done")) {
                    add(floors, write, versions, firm, Audience.FAR, Audience.NEAR);
                }
            }
        }
        for (Call commit : evidence.calls(Op.COMMIT)) {
            boolean markLasted = commit.end() - commit.start() < Terms.LEASE.toNanos()
                    && Stream.of(Hazard.values())
                            .noneMatch(hazard -> evidence.timeline().has(hazard, commit));
            add(floors, commit, commit.results(), markLasted, Audience.FAR, Audience.NEAR);
        }
        floors.sort(Comparator.comparingLong(Floor::from));
        return floors;
    }

    private static void add(
            List<Floor> floors, Call write, List<String> versions, boolean firm, Audience... audiences) {
        List<String> rows = write.subjects();
        for (Audience audience : audiences) {
            long from = write.end() + (audience == Audience.NEAR ? NEAR_LAG : 0);
            for (int i = 0; i < rows.size(); i++) {
                Scope scope = new Scope(rows.get(i), audience, audience == Audience.SELF ? write.caller() : null);
                floors.add(new Floor(scope, from, Long.parseLong(versions.get(i)), write, firm));
            }
        }
    }
}
