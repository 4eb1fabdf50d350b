package dev.larder.verification.drill.check;

import dev.larder.verification.drill.history.Aftermath;
import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Op;
import dev.larder.verification.drill.history.Timeline;
import dev.larder.verification.drill.history.Timeline.Hazard;
import java.util.List;

/**
 * All that checkers have to go by.
 *
 * @param calls in the order in which they started
 * @param leftovers the threads and connections that outlived their clients
 */
public record Evidence(
        List<Call> calls, Timeline timeline, Aftermath aftermath, List<String> leftovers, Duties duties) {

    /** Each client must succeed in the vital ops after each fault, and some client in each of the ops. */
    public record Duties(List<Op> vitalOps, List<Op> ops) {}

    List<Call> calls(Op.Area area) {
        return calls.stream().filter(call -> call.op().area() == area).toList();
    }

    List<Call> calls(Op op) {
        return calls.stream().filter(call -> call.op() == op).toList();
    }

    boolean mayHaveMetDeposedPrimary(Call call) {
        return timeline.has(Hazard.DEPOSED_PRIMARY, call);
    }
}
