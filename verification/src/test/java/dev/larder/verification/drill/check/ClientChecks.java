package dev.larder.verification.drill.check;

import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Ending;
import dev.larder.verification.drill.history.Op;
import dev.larder.verification.drill.history.Timeline.Recovery;
import dev.larder.verification.drill.history.Timeline.Span;
import dev.larder.verification.drill.work.Terms;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** Checks how the clients behaved, whatever they were asked to do. */
record ClientChecks(Evidence evidence, Findings findings) {

    /** For waking the caller's thread, and for loading classes at its first failure. */
    private static final long GRACE = Duration.ofMillis(500).toNanos();

    private record Duty(int seat, Op op) {}

    /** A process that is not running cannot keep a deadline, so that time does not count. */
    void deadlines() {
        long worst = 0;
        for (Call call : evidence.calls()) {
            if (call.op().timeouts() > 0 && call.ending() != Ending.CRASHED) {
                long allowed = call.op().timeouts() * Terms.TIMEOUT.toNanos();
                long late = call.end() - call.start() - call.paused() - allowed;
                findings.require(late <= GRACE, () -> "A call was " + late / 1_000_000 + " ms late: " + call);
                worst = Math.max(worst, late);
            }
        }
        findings.remark("at worst " + worst / 1_000_000 + " ms late");
    }

    /** A deposed primary has missed changes to an inventory, and says so to a client that has seen them. */
    void failures() {
        for (Call call : evidence.calls()) {
            findings.requireUnless(
                    () -> call.result().contains("InventoryHaltedException") && evidence.mayHaveMetDeposedPrimary(call),
                    call.ending() != Ending.SURPRISE,
                    () -> "An undocumented failure: " + call);
        }
    }

    void leaks() {
        findings.require(evidence.leftovers().isEmpty(), () -> String.join("; ", evidence.leftovers()));
    }

    void progress() {
        Map<Duty, NavigableSet<Long>> successes = new HashMap<>();
        Set<Op> succeeded = EnumSet.noneOf(Op.class);
        for (Call call : evidence.calls()) {
            if (call.isSuccess()) {
                succeeded.add(call.op());
                successes
                        .computeIfAbsent(new Duty(call.caller().seat(), call.op()), duty -> new TreeSet<>())
                        .add(call.start());
            }
        }
        for (Op op : evidence.duties().ops()) {
            findings.require(succeeded.contains(op), () -> op + " never succeeded");
        }
        for (Recovery recovery : evidence.timeline().recoveries()) {
            Span span = recovery.span();
            for (int seat : recovery.seats()) {
                for (Op op : evidence.duties().vitalOps()) {
                    Duty duty = new Duty(seat, op);
                    Long next = successes.getOrDefault(duty, new TreeSet<>()).higher(span.from());
                    findings.require(next != null && next < span.to(), () -> "No success for " + duty + " in " + span);
                }
            }
        }
    }
}
