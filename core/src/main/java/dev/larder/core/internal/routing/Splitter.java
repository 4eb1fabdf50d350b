package dev.larder.core.internal.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.core.NotSentException;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.wire.CommandKind;
import dev.larder.core.spi.Node;
import dev.larder.core.spi.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandFlagsRegistry.RequestPolicy;
import redis.clients.jedis.Protocol.Command;

/** Spreads a command over several nodes where that keeps its meaning, and puts the answers together. */
record Splitter(Groups groups) {

    /** Returns null if the command cannot be spread. */
    @Nullable
    Plan split(CommandArguments command, CommandKind kind, List<Object> keys) {
        String name = CommandKind.word(command, 0);
        if (keys.isEmpty()) {
            return kind == CommandKind.STATEFUL ? null : broadcast(command, kind, name);
        }
        return switch (name) {
            case "MGET", "DEL", "UNLINK", "EXISTS", "TOUCH" -> byKey(command, kind, keys, 1);
            case "MSET" -> byKey(command, kind, keys, 2);
            default -> null;
        };
    }

    /** Returns every primary, and never none. */
    static List<Node> allNodes(Topology topology) {
        List<Node> nodes = topology.nodes();
        if (nodes.isEmpty()) {
            throw new NotSentException(topology.nodeOf(0).name(), "the topology is not known yet", null);
        }
        return nodes;
    }

    static Task pinned(CommandArguments command, Node node) {
        Task task = Planner.task(command, CommandKind.of(command), 0);
        task.pinned = (ServerNode) node;
        return task;
    }

    /** Each key comes with {@code width} arguments, itself included. */
    private @Nullable Plan byKey(CommandArguments command, CommandKind kind, List<Object> keys, int width) {
        if (command.size() != 1 + keys.size() * width) {
            return null;
        }
        Map<Integer, Part> parts = new HashMap<>();
        List<Task> tasks = new ArrayList<>();
        Part[] partOfKey = new Part[keys.size()];
        for (int i = 0; i < partOfKey.length; i++) {
            partOfKey[i] = parts.computeIfAbsent(groups.of(keys.get(i)), group -> {
                CommandArguments arguments = new CommandArguments(command.getCommand());
                Part part = new Part(arguments, Planner.task(arguments, kind, group));
                tasks.add(part.task);
                return part;
            });
            for (int j = 1; j <= width; j++) {
                partOfKey[i].arguments.add(command.get(i * width + j));
            }
            partOfKey[i].task.keys.add(keys.get(i));
        }
        return new Plan.Gathered(tasks, () -> tasks.get(0).value() instanceof List ? inOrder(partOfKey) : sum(tasks));
    }

    private @Nullable Plan broadcast(CommandArguments command, CommandKind kind, String name) {
        RequestPolicy policy = CommandKind.REGISTRY.getRequestPolicy(command);
        boolean toAll = policy == RequestPolicy.ALL_SHARDS || policy == RequestPolicy.ALL_NODES;
        if (name.equals("KEYS")) {
            List<Task> tasks = onEveryNode(command);
            return new Plan.Gathered(tasks, () -> usersKeys(tasks));
        }
        if (name.equals("DBSIZE")) {
            return countUsersKeys(command);
        }
        if (name.equals("SAVE") || name.equals("BGSAVE") || name.equals("BGREWRITEAOF")) {
            List<Task> tasks = onEveryNode(command);
            return new Plan.Gathered(tasks, () -> sum(tasks));
        }
        if (!toAll || kind == CommandKind.BLOCKING) {
            return null;
        }
        return switch (CommandKind.REGISTRY.getResponsePolicy(command)) {
            case ALL_SUCCEEDED, AGG_SUM -> {
                List<Task> tasks = onEveryNode(command);
                yield new Plan.Gathered(tasks, () -> sum(tasks));
            }
            case AGG_LOGICAL_AND -> {
                List<Task> tasks = onEveryNode(command);
                yield new Plan.Gathered(tasks, () -> trueEverywhere(tasks));
            }
            default -> null;
        };
    }

    private Plan countUsersKeys(CommandArguments dbSize) {
        List<Task> sizes = onEveryNode(dbSize);
        String record = groups.topology().recordKey();
        if (record == null) {
            return new Plan.Gathered(sizes, () -> sum(sizes));
        }
        List<Task> records = onEveryNode(new CommandArguments(Command.EXISTS).key(record));
        List<Task> both = new ArrayList<>(sizes);
        both.addAll(records);
        return new Plan.Gathered(both, () -> total(sizes) - total(records));
    }

    private List<Task> onEveryNode(CommandArguments command) {
        return allNodes(groups.topology()).stream()
                .map(node -> pinned(command, node))
                .toList();
    }

    private List<?> usersKeys(List<Task> tasks) {
        String record = groups.topology().recordKey();
        byte[] hidden = record == null ? null : record.getBytes(UTF_8);
        return tasks.stream()
                .flatMap(task -> list(task).stream())
                .filter(key -> !Arrays.equals((byte[]) key, hidden))
                .toList();
    }

    private static List<?> inOrder(Part[] partOfKey) {
        List<@Nullable Object> values = new ArrayList<>(partOfKey.length);
        for (Part part : partOfKey) {
            values.add(list(part.task).get(part.taken++));
        }
        return values;
    }

    /** Adds up counts. Other answers, such as OK, are the same from every node. */
    private static @Nullable Object sum(List<Task> tasks) {
        Object first = tasks.get(0).value();
        return first instanceof Long ? (Object) total(tasks) : first;
    }

    private static long total(List<Task> tasks) {
        return tasks.stream()
                .mapToLong(task -> (Long) Objects.requireNonNull(task.value()))
                .sum();
    }

    private static List<Long> trueEverywhere(List<Task> tasks) {
        return IntStream.range(0, list(tasks.get(0)).size())
                .mapToObj(i -> tasks.stream().allMatch(task -> list(task).get(i).equals(1L)) ? 1L : 0L)
                .toList();
    }

    private static List<?> list(Task task) {
        return (List<?>) Objects.requireNonNull(task.value());
    }

    /** The share of a multi-key command that goes to one group. */
    private static final class Part {
        final CommandArguments arguments;
        final Task task;
        int taken;

        Part(CommandArguments arguments, Task task) {
            this.arguments = arguments;
            this.task = task;
            task.keys = new ArrayList<>(1);
        }
    }
}
