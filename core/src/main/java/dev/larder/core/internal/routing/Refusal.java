package dev.larder.core.internal.routing;

import java.util.regex.Pattern;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * The errors by which a server says that it did not run a command, and that another attempt may succeed.
 *
 * <p>A script may have written before it raised or returned an error, so these match the server's whole sentence, to
 * which it appends the script's name when the error arose inside one.
 */
enum Refusal {
    /** The slot has another owner. */
    REDIRECTED("(MOVED|ASK) \\d+ \\S*:\\d+"),
    /** The script is not in the server's cache. */
    UNKNOWN_SCRIPT("NOSCRIPT No matching script\\.( Please use EVAL\\.)?"),
    /** The server is a replica. It lets no script write either, so where the error arose does not matter. */
    REPLICA("(READONLY|ERR Error running script .*READONLY) You can't write against a read only replica\\..*"),
    /** The server may be able to run it soon. */
    NOT_NOW("TRYAGAIN Multiple keys request during rehashing of slot"
            + "|CLUSTERDOWN (Hash slot not served|The cluster is down( and only accepts read commands)?)"
            + "|LOADING \\w+ is loading the dataset in memory"
            + "|MASTERDOWN Link with MASTER is down and \\S+ is set to 'no'\\."
            + "|BUSY \\w+ is busy running a script\\. You can only call \\w+ KILL or SHUTDOWN NOSAVE\\."),
    /** Any other error, which is the command's answer. */
    NONE("(?s).*");

    @SuppressWarnings("ImmutableEnumChecker") // Pattern is immutable.
    private final Pattern message;

    Refusal(String message) {
        this.message = Pattern.compile(message);
    }

    static Refusal of(JedisDataException error) {
        String text = String.valueOf(error.getMessage());
        for (Refusal refusal : values()) {
            if (refusal.message.matcher(text).matches()) {
                return refusal;
            }
        }
        return NONE;
    }
}
