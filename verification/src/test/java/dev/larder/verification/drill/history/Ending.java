package dev.larder.verification.drill.history;

import dev.larder.cache.LoadFailedException;
import dev.larder.cache.UpdateRefusedException;
import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.WatchConflictException;
import java.util.regex.Pattern;
import redis.clients.jedis.exceptions.JedisDataException;

/** What a caller knows when its call has ended. */
public enum Ending {
    OK,
    /** It was told that the call had no effect. */
    REFUSED,
    /** It was told that the call may have had an effect. */
    UNKNOWN,
    /** Its process died first. */
    CRASHED,
    /** Something happened that the contract does not provide for. */
    SURPRISE;

    /** Redis 6.2 puts a script's error after a preamble. */
    private static final Pattern NOT_RUN = Pattern.compile("(^|: -)(OOM|READONLY|LOADING|EXECABORT)\\b");

    public static Ending of(Throwable failure) {
        if (failure instanceof OutcomeUnknownException) {
            return UNKNOWN;
        }
        boolean refused = failure instanceof NotSentException
                || failure instanceof WatchConflictException
                || failure instanceof UpdateRefusedException
                || (failure instanceof LoadFailedException
                        && Thread.currentThread().isInterrupted())
                || (failure instanceof JedisDataException
                        && NOT_RUN.matcher(failure.getMessage()).find());
        return refused ? REFUSED : SURPRISE;
    }

    public boolean leavesDoubt() {
        return this != OK && this != REFUSED;
    }
}
