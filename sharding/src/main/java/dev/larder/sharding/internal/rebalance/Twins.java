package dev.larder.sharding.internal.rebalance;

import static dev.larder.sharding.internal.rebalance.Server.command;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/**
 * Compares what two servers hold under one key. Equal values can dump differently (a set's order, an encoding, the
 * server's version), so collections are compared by content, a page at a time. Replies are turned into Latin-1 text,
 * which keeps every byte and has a useful {@code equals}.
 */
final class Twins {

    static final String CONFLICT = "Two shards have different values under %s. Neither was touched: delete the wrong"
            + " one of each pair. A plan lists them all.";

    private static final int PAGE = 500;

    private final Server left;
    private final Server right;
    private final byte[] key;

    Twins(Server left, Server right, byte[] key) {
        this.left = left;
        this.right = right;
        this.key = key;
    }

    /** Returns whether both servers have the key, with different values. */
    boolean conflict() {
        return !areEqual() && bothExist();
    }

    boolean bothExist() {
        CommandArguments exists = command(Command.EXISTS, key);
        return left.number(exists) == 1 && right.number(exists) == 1;
    }

    boolean areEqual() {
        String type = left.text(command(Command.TYPE, key));
        if (!type.equals(right.text(command(Command.TYPE, key)))) {
            return false;
        }
        return switch (type) {
            case "string" -> same(command(Command.GET, key));
            case "list" -> sameRanges(start -> command(Command.LRANGE, key, start, start + PAGE - 1), page -> page);
            case "zset" ->
                sameRanges(start -> command(Command.ZRANGE, key, start, start + PAGE - 1, "WITHSCORES"), Twins::scored);
            case "set" -> same(command(Command.SCARD, key)) && allScanned(Command.SSCAN, this::hasMembers);
            case "hash" -> same(command(Command.HLEN, key)) && allScanned(Command.HSCAN, this::hasFields);
            case "stream" -> sameStream();
            default -> same(command(Command.DUMP, key));
        };
    }

    private boolean same(CommandArguments command) {
        return Objects.equals(decode(left.call(command)), decode(right.call(command)));
    }

    private boolean sameRanges(Function<Long, CommandArguments> range, Function<List<?>, List<?>> view) {
        for (long start = 0; ; start += PAGE) {
            List<?> page = view.apply(list(left, range.apply(start)));
            if (!page.equals(view.apply(list(right, range.apply(start))))) {
                return false;
            }
            if (page.isEmpty()) {
                return true;
            }
        }
    }

    /** Versions of Redis print the same score with different digits. */
    private static List<?> scored(List<?> page) {
        return IntStream.range(0, page.size())
                .mapToObj(i -> i % 2 == 0 ? page.get(i) : BuilderFactory.DOUBLE.build(bytes(page.get(i))))
                .toList();
    }

    private boolean allScanned(Command scan, Predicate<List<?>> isOnRight) {
        Object cursor = "0";
        do {
            List<?> reply = list(left, command(scan, key, cursor, "COUNT", PAGE));
            List<?> page = (List<?>) reply.get(1);
            if (!page.isEmpty() && !isOnRight.test(page)) {
                return false;
            }
            cursor = reply.get(0);
        } while (!cursor.equals("0"));
        return true;
    }

    private boolean hasMembers(List<?> members) {
        CommandArguments query = command(Command.SMISMEMBER, key);
        members.forEach(member -> query.add(bytes(member)));
        return !list(right, query).contains(0L);
    }

    private boolean hasFields(List<?> pairs) {
        CommandArguments query = command(Command.HMGET, key);
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < pairs.size(); i += 2) {
            query.add(bytes(pairs.get(i)));
            values.add(pairs.get(i + 1));
        }
        return values.equals(list(right, query));
    }

    /** Entries, groups, consumers and pending deliveries count; idle times do not. */
    private boolean sameStream() {
        CommandArguments stream = command(Command.XINFO, "STREAM", key);
        CommandArguments groups = command(Command.XINFO, "GROUPS", key);
        return field(list(left, stream), "last-generated-id").equals(field(list(right, stream), "last-generated-id"))
                && sameEntries(id -> command(Command.XRANGE, key, id, "+", "COUNT", PAGE), entry -> entry)
                && sameColumn(groups, "name")
                && sameColumn(groups, "last-delivered-id")
                && column(left, groups, "name").stream().allMatch(group -> sameGroup(bytes(group)));
    }

    private boolean sameGroup(byte[] group) {
        return sameColumn(command(Command.XINFO, "CONSUMERS", key, group), "name")
                && sameEntries(
                        id -> command(Command.XPENDING, key, group, id, "+", PAGE),
                        pending -> List.of(pending.get(0), pending.get(1), pending.get(3)));
    }

    /** Pages through rows that each start with a stream id. */
    private boolean sameEntries(Function<String, CommandArguments> from, Function<List<?>, List<?>> view) {
        String start = "-";
        while (true) {
            List<List<?>> page = rows(left, from.apply(start), view);
            if (!page.equals(rows(right, from.apply(start), view))) {
                return false;
            }
            if (page.size() < PAGE) {
                return true;
            }
            start = "(" + page.get(PAGE - 1).get(0);
        }
    }

    private boolean sameColumn(CommandArguments table, String name) {
        return column(left, table, name).equals(column(right, table, name));
    }

    private static List<Object> column(Server server, CommandArguments table, String name) {
        return rows(server, table, row -> field(row, name));
    }

    private static <T> List<T> rows(Server server, CommandArguments command, Function<List<?>, ? extends T> view) {
        return list(server, command).stream()
                .<T>map(row -> view.apply((List<?>) row))
                .toList();
    }

    private static Object field(List<?> pairs, String name) {
        return IntStream.iterate(0, i -> i < pairs.size(), i -> i + 2)
                .filter(i -> name.equals(pairs.get(i)))
                .<Object>mapToObj(i -> pairs.get(i + 1))
                .findFirst()
                .orElseThrow();
    }

    private static List<?> list(Server server, CommandArguments command) {
        return (List<?>) Objects.requireNonNull(decode(server.call(command)));
    }

    private static @Nullable Object decode(@Nullable Object reply) {
        if (reply instanceof byte[] bytes) {
            return new String(bytes, ISO_8859_1);
        }
        return reply instanceof List<?> items
                ? items.stream().map(Twins::decode).toList()
                : reply;
    }

    private static byte[] bytes(Object text) {
        return ((String) text).getBytes(ISO_8859_1);
    }
}
