package dev.larder.core.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandFlagsRegistry;
import redis.clients.jedis.CommandFlagsRegistry.CommandFlag;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.StaticCommandFlagsRegistry;

/** What a command does to the data and to its connection, which decides how it may be sent. */
public enum CommandKind {
    /** Changes nothing, so it may be sent again. */
    READ,
    /** May change data. Unknown commands count as this. */
    WRITE,
    /** Waits on the server for as long as it was told to. */
    BLOCKING,
    /** Waits for replicas to have the connection's earlier writes. */
    WAIT,
    /** Stops a runaway script, so it must reach a server that answers little else. */
    RESCUE,
    /** Needs state that Jedis keeps on the connection. */
    PREPARED,
    /** Changes how the connection treats later commands. */
    STATEFUL;

    /** Jedis's table of commands, which it marks as internal; this is the only place that names it. */
    public static final CommandFlagsRegistry REGISTRY = StaticCommandFlagsRegistry.registry();

    private static final Set<String> STATEFUL_CLIENT = Set.of(
            "REPLY", "TRACKING", "CACHING", "SETNAME", "SETINFO", "NO-EVICT", "NO-TOUCH", "CAPA", "IMPORT-SOURCE");
    private static final Set<String> DEPEND_ON_ARGUMENTS =
            Set.of("CLIENT", "SCRIPT", "FUNCTION", "XREAD", "XREADGROUP");

    /** Filled on demand, by racing threads that all write the same values. */
    private static final @Nullable CommandKind[] KNOWN = new CommandKind[Protocol.Command.values().length];

    @SuppressWarnings("EnumOrdinal") // An EnumMap is not safe to fill from several threads.
    public static CommandKind of(CommandArguments command) {
        if (command.isBlocking()) {
            return BLOCKING;
        }
        if (!(command.getCommand() instanceof Protocol.Command standard)) {
            return classify(command);
        }
        CommandKind kind = KNOWN[standard.ordinal()];
        if (kind == null) {
            kind = classify(command);
            boolean hasSubcommands =
                    REGISTRY.getFlags(new CommandArguments(standard)).isEmpty();
            if (!hasSubcommands && !DEPEND_ON_ARGUMENTS.contains(standard.name())) {
                KNOWN[standard.ordinal()] = kind;
            }
        }
        return kind;
    }

    /** Returns an argument in upper case (0 is the command's name), or empty text if there is none. */
    public static String word(CommandArguments command, int index) {
        return index < command.size()
                ? new String(command.get(index).getRaw(), ISO_8859_1).toUpperCase(Locale.ROOT)
                : "";
    }

    private static CommandKind classify(CommandArguments command) {
        return switch (word(command, 0)) {
            case "SELECT", "WATCH", "UNWATCH", "MULTI", "EXEC", "DISCARD", "HELLO", "AUTH", "RESET", "QUIT" -> STATEFUL;
            case "SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE", "UNSUBSCRIBE", "PUNSUBSCRIBE", "SUNSUBSCRIBE" -> STATEFUL;
            case "MONITOR", "ASKING", "READONLY", "READWRITE", "SYNC", "PSYNC", "REPLCONF" -> STATEFUL;
            case "CLIENT" -> STATEFUL_CLIENT.contains(word(command, 1)) ? STATEFUL : WRITE;
            case "SCRIPT", "FUNCTION" ->
                switch (word(command, 1)) {
                    case "DEBUG" -> STATEFUL;
                    case "KILL" -> RESCUE;
                    default -> WRITE;
                };
            case "WAIT", "WAITAOF" -> WAIT;
            case "HIMPORT" -> PREPARED;
            case "PING", "ECHO", "INFO", "TIME" -> READ;
            case "XREAD" -> BlockingTime.blockOption(command) > 0 ? BLOCKING : READ;
            case "XREADGROUP" -> BlockingTime.blockOption(command) > 0 ? BLOCKING : WRITE;
            default -> byFlags(REGISTRY.getFlags(command));
        };
    }

    private static CommandKind byFlags(EnumSet<CommandFlag> flags) {
        if (flags.contains(CommandFlag.BLOCKING)) {
            return BLOCKING;
        }
        return flags.contains(CommandFlag.READONLY) ? READ : WRITE;
    }
}
