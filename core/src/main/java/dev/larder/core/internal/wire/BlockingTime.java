package dev.larder.core.internal.wire;

import java.time.Duration;
import redis.clients.jedis.CommandArguments;

/** Reads from a blocking command how long the server may wait before it answers. */
public final class BlockingTime {

    /** Stands for no limit, and is short enough to add to a deadline. */
    public static final long FOREVER = Duration.ofDays(36_500).toNanos();

    private static final double SECONDS = 1e9;
    private static final double MILLISECONDS = 1e6;

    private BlockingTime() {}

    /** Returns nanoseconds; {@link #FOREVER} if the command sets no limit, or is not one whose syntax is known. */
    public static long of(CommandArguments command) {
        int last = command.size() - 1;
        return switch (CommandKind.word(command, 0)) {
            case "BLPOP", "BRPOP", "BRPOPLPUSH", "BLMOVE", "BZPOPMIN", "BZPOPMAX" -> read(command, last, SECONDS);
            case "BLMPOP", "BZMPOP" -> read(command, 1, SECONDS);
            case "WAIT", "WAITAOF" -> read(command, last, MILLISECONDS);
            case "XREAD", "XREADGROUP" -> read(command, blockOption(command) + 1, MILLISECONDS);
            default -> FOREVER;
        };
    }

    /** Returns the position of a stream read's {@code BLOCK}, or -1. */
    static int blockOption(CommandArguments command) {
        int first = CommandKind.word(command, 1).equals("GROUP") ? 4 : 1;
        for (int i = first; i < command.size() && !CommandKind.word(command, i).equals("STREAMS"); i++) {
            if (CommandKind.word(command, i).equals("BLOCK")) {
                return i;
            }
        }
        return -1;
    }

    private static long read(CommandArguments command, int index, double unit) {
        try {
            double nanos = Double.parseDouble(CommandKind.word(command, index)) * unit;
            return nanos >= MILLISECONDS ? (long) Math.min(nanos, (double) FOREVER) : FOREVER;
        } catch (NumberFormatException e) {
            return FOREVER; // The server refuses it at once.
        }
    }
}
