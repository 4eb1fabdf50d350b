package dev.larder.verification.drill.check;

import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Ending;
import dev.larder.verification.drill.history.Op;
import dev.larder.verification.drill.history.Timeline.Hazard;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Compares replies with what was asked, and appends with the lists that they left. */
record CommandChecks(Evidence evidence, Findings findings) {

    /** One RPUSH of a call, and the places in its list, from 1, where its token ended up. */
    private record Append(Call call, String token, Ending ending, String reply, List<Integer> places) {
        @Override
        public String toString() {
            return "token " + token + " is at " + places + " after " + call;
        }
    }

    void replies() {
        for (Call call : evidence.calls()) {
            if (call.ok()) {
                findings.require(answersItsQuestion(call), () -> "The reply is another's: " + call);
            }
        }
        for (Append append : appends()) {
            if (append.ending() == Ending.OK && append.places().size() == 1) {
                findings.require(
                        append.reply().equals(append.places().get(0).toString()),
                        () -> "The reply is another's: " + append);
            }
        }
    }

    private static boolean answersItsQuestion(Call call) {
        return switch (call.op().area()) {
            case READ -> call.result().equals(call.subject());
            case CACHE_READ ->
                call.result().equals("-")
                        || call.result().replaceAll("@\\d+", "").equals(call.subject());
            case ORDER -> call.op() == Op.DEDUCT_ONE || call.results().get(1).equals(call.subject());
            default -> true;
        };
    }

    void writes() {
        for (Append append : appends()) {
            int runs = append.places().size();
            findings.require(runs <= 1, () -> "A write ran twice: " + append);
            if (append.ending() == Ending.REFUSED) {
                findings.require(runs == 0, () -> "A refused write ran: " + append);
            } else if (append.ending() == Ending.OK) {
                findings.requireUnless(
                        () -> evidence.timeline().has(Hazard.LOST_WRITES, append.call())
                                || evidence.mayHaveMetDeposedPrimary(append.call()),
                        runs > 0,
                        () -> "An acknowledged write is gone: " + append);
            }
        }
    }

    private List<Append> appends() {
        Map<String, List<Integer>> places = new HashMap<>();
        evidence.aftermath().lists().forEach((list, tokens) -> {
            for (int i = 0; i < tokens.size(); i++) {
                places.computeIfAbsent(list + " " + tokens.get(i), key -> new ArrayList<>())
                        .add(i + 1);
            }
        });
        List<Append> appends = new ArrayList<>();
        for (Call call : evidence.calls(Op.Area.APPEND)) {
            List<String> lists = call.subjects();
            for (int i = 0; i < lists.size(); i++) {
                String token = call.arguments().get(i);
                String reply = call.ok() ? call.results().get(i) : call.ending().name();
                Ending ending = reply.matches("[A-Z]+") ? Ending.valueOf(reply) : Ending.OK;
                List<Integer> found = places.getOrDefault(lists.get(i) + " " + token, List.of());
                appends.add(new Append(call, token, ending, reply, found));
            }
        }
        return appends;
    }
}
