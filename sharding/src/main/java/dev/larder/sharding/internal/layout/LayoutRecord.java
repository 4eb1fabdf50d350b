package dev.larder.sharding.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.sharding.LayoutException;
import dev.larder.sharding.internal.placement.Placement;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * What a shard has on record. This is a storage format: a string of lines, of which the first is always the version.
 *
 * @param role the server's part in the layout
 * @param next its part once the rebalance is done; null if the state is {@code SETTLED}
 */
public record LayoutRecord(State state, Role role, @Nullable Role next) {

    /** The key that holds the record. */
    public static final String KEY = "larder:layout";

    private static final int VERSION = 1;
    private static final Pattern HEAD = Pattern.compile("version (\\d{1,9})\n");
    private static final Pattern BODY = Pattern.compile(
            "state (?:settled|(preparing|moving))\nlayout (.+)\nshard (.+)\n(?:next-layout (.+)\nnext-shard (.+)\n)?",
            Pattern.UNIX_LINES);

    /** How far a rebalance has come. */
    public enum State {
        /** None is under way. */
        SETTLED,
        /** One has begun to shut clients out. */
        PREPARING,
        /** Every server has been marked, and keys may have moved. */
        MOVING
    }

    /** A layout, and which of its shards a server is. */
    public record Role(String layout, String shard) {

        private static final String NONE = "none";

        /** Returns the role of the shard at a position; a negative one stands for a server outside the layout. */
        public static Role of(Placement placement, int shard) {
            return new Role(placement.layout(), shard < 0 ? NONE : placement.identity(shard));
        }

        /** Returns whether the server is one of the layout's shards. */
        public boolean isMember() {
            return !shard.equals(NONE);
        }

        @Override
        public String toString() {
            return (isMember() ? "shard " + shard : "no part") + " of [" + layout + "]";
        }
    }

    /** Returns the record of a server that no rebalance is working on. */
    public static LayoutRecord settled(Role role) {
        return new LayoutRecord(State.SETTLED, role, null);
    }

    /**
     * Reads a server's record, if it has one.
     *
     * @param shard how messages refer to the server
     * @throws LayoutException if the record is damaged, or of a later version
     */
    public static @Nullable LayoutRecord read(Function<CommandArguments, @Nullable Object> server, String shard) {
        try {
            return server.apply(new CommandArguments(Command.GET).add(KEY)) instanceof byte[] stored
                    ? parse(new String(stored, UTF_8), shard)
                    : null;
        } catch (JedisDataException e) {
            String error = String.valueOf(e.getMessage());
            if (error.startsWith("WRONGTYPE")) {
                throw unreadable(shard);
            }
            if (error.startsWith("LOADING") || error.startsWith("MASTERDOWN")) {
                throw new JedisConnectionException(
                        error, e); // It is as good as down, and no reason to refuse a client.
            }
            throw e;
        }
    }

    /** Returns the command that stores this record. */
    public CommandArguments store() {
        String text = "version " + VERSION + "\nstate " + state.name().toLowerCase(Locale.ROOT) + "\n" + lines("", role)
                + (next == null ? "" : lines("next-", next));
        return new CommandArguments(Command.SET).add(KEY).add(text);
    }

    @Override
    public String toString() {
        return next == null ? role.toString() : "in a rebalance from " + role + " to " + next;
    }

    private static String lines(String prefix, Role role) {
        return prefix + "layout " + role.layout() + "\n" + prefix + "shard " + role.shard() + "\n";
    }

    private static LayoutRecord parse(String text, String shard) {
        Matcher head = HEAD.matcher(text);
        if (!head.lookingAt()) {
            throw unreadable(shard);
        }
        if (Integer.parseInt(head.group(1)) > VERSION) {
            throw new LayoutException(shard + " has a layout record of version " + head.group(1)
                    + ", and this Larder reads up to version " + VERSION + ". Upgrade Larder.");
        }
        Matcher body = BODY.matcher(text.substring(head.end()));
        if (!body.matches() || (body.group(1) == null) != (body.group(4) == null)) {
            throw unreadable(shard);
        }
        Role role = new Role(body.group(2), body.group(3));
        return body.group(1) == null
                ? settled(role)
                : new LayoutRecord(
                        State.valueOf(body.group(1).toUpperCase(Locale.ROOT)),
                        role,
                        new Role(body.group(4), body.group(5)));
    }

    private static LayoutException unreadable(String shard) {
        return new LayoutException(shard + " has something other than a layout record in the key " + KEY
                + ". Delete that key, and the next connection writes it afresh.");
    }
}
