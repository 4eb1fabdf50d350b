package dev.larder.verification.drill.history;

import java.util.List;

/**
 * One call, as its caller saw it. Times are {@link System#nanoTime}, which all JVMs on a Linux or macOS host share.
 *
 * @param caller the client, whose name changes when it is restarted
 * @param paused for how much of the call the caller's process did not run
 * @param result as {@link Op} describes it, or the exception
 */
public record Call(
        Caller caller,
        Op op,
        String subject,
        String argument,
        long start,
        long end,
        long paused,
        Ending ending,
        String result) {

    /** A client: its place in the drill, and how many held that place before. */
    public record Caller(int seat, int life) {

        public boolean hasNearCache() {
            return seat % 2 == 1;
        }

        public String name() {
            return "drill-" + seat + "-" + life;
        }
    }

    public boolean ok() {
        return ending == Ending.OK;
    }

    public List<String> subjects() {
        return items(subject);
    }

    public List<String> arguments() {
        return items(argument);
    }

    public List<String> results() {
        return items(result);
    }

    /** Whether it got its work done by Redis, and not just an answer. */
    public boolean isSuccess() {
        return ok()
                && switch (op) {
                    case PEEK -> !result.equals("-");
                    case INVALIDATE, UPDATE -> result.startsWith("done");
                    case DEDUCT, DEDUCT_ONE, CONFIRM -> result.startsWith("Sold");
                    case RESERVE, EXTEND -> result.startsWith("Held");
                    case CANCEL -> result.startsWith("Cancelled");
                    case REFUND -> result.startsWith("Refunded");
                    case ADJUST -> result.startsWith("Adjusted");
                    case POLL -> !result.equals("0");
                    default -> true;
                };
    }

    private static List<String> items(String text) {
        return List.of(text.split(",", -1));
    }

    @Override
    public String toString() {
        return "%s %s(%s %s) at %d..%d ms: %s %s"
                .formatted(caller.name(), op, subject, argument, start / 1_000_000, end / 1_000_000, ending, result);
    }
}
