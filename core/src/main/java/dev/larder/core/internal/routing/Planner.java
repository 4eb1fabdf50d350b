package dev.larder.core.internal.routing;

import dev.larder.core.Script;
import dev.larder.core.internal.node.Mode;
import dev.larder.core.internal.node.Operation;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.topology.Cluster;
import dev.larder.core.internal.wire.BlockingTime;
import dev.larder.core.internal.wire.CommandKind;
import dev.larder.core.spi.Names;
import dev.larder.core.spi.Request;
import java.util.List;
import java.util.Set;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.util.JedisClusterHashTag;
import redis.clients.jedis.util.SafeEncoder;

/** Turns commands, scripts and requests into tasks, and refuses those that could only give a wrong answer. */
final class Planner {

    private static final Set<String> ON_PUBSUB_NODE = Set.of("PUBLISH", "PUBSUB", "ECHO");

    private final Groups groups;
    private final Splitter splitter;

    Planner(Groups groups) {
        this.groups = groups;
        this.splitter = new Splitter(groups);
    }

    Plan plan(CommandObject<?> object) {
        CommandArguments command = object.getArguments();
        CommandKind kind = CommandKind.of(command);
        if (kind == CommandKind.WAIT) {
            return waitForReplicas(command);
        }
        if (kind == CommandKind.PREPARED) {
            return new Task(new Operation.Prepared(object), groups.of(command), Mode.EXCLUSIVE, false);
        }
        if (groups.areOne()) {
            return task(command, kind, 0);
        }
        List<Object> keys = Groups.keysOf(command);
        if (keys.isEmpty() && kind != CommandKind.STATEFUL && ON_PUBSUB_NODE.contains(CommandKind.word(command, 0))) {
            return task(command, kind, groups.of(Groups.PUBSUB_KEY));
        }
        Plan split = keys.size() == 1 ? null : splitter.split(command, kind, keys);
        return split != null ? split : task(command, kind, groupOf(command, kind));
    }

    /** Returns the group of a command that has to run whole on one node. */
    int groupOf(CommandArguments command, CommandKind kind) {
        requireStateless(command, kind);
        if (!groups.areOne() && (command.getCommand() == Command.SORT || command.getCommand() == Command.SORT_RO)) {
            requireNoPatterns(command);
        }
        return groups.of(command);
    }

    Task script(Script<?> script, List<String> keys, List<String> arguments, boolean withSource) {
        List<byte[]> encoded = encode(arguments);
        Operation call = new Operation.Evaluation(script, encode(keys), server -> encoded, false, withSource);
        return new Task(call, groups.of(keys, "The script"), Mode.ONCE, false);
    }

    Task task(Request request) {
        boolean pinned = request.node() != null;
        Task task;
        if (request.body() instanceof Request.Evaluation call) {
            Operation script = new Operation.Evaluation(call.script(), call.keys(), call.arguments(), true, false);
            task = new Task(script, pinned ? 0 : groups.of(call.keys(), "The script"), Mode.ONCE, false);
        } else {
            CommandArguments command = ((Request.Command) request.body()).arguments();
            task = task(command, CommandKind.of(command), pinned ? 0 : groups.of(command));
        }
        Request.Wait wait = request.replicaWait();
        if (wait != null) {
            CommandArguments waitCommand = new CommandArguments(Command.WAIT)
                    .add(wait.replicas())
                    .add(Math.max(1, wait.timeout().toMillis())); // Zero would mean for ever.
            task.operation = new Operation.Replicated(task.operation, waitCommand);
        }
        if (wait != null || task.mode == Mode.BLOCKING) {
            task.mode = Mode.EXCLUSIVE;
            task.blockNanos = 0;
        }
        task.repeatable |= request.repeatable();
        task.pinned = (ServerNode) request.node();
        return task;
    }

    static Task task(CommandArguments command, CommandKind kind, int group) {
        requireStateless(command, kind);
        Mode mode = switch (kind) {
            case READ -> Mode.REPEATABLE;
            case BLOCKING, WAIT -> Mode.BLOCKING;
            case RESCUE -> Mode.BARE;
            default -> Mode.ONCE;
        };
        Task task = new Task(new Operation.Single(command), group, mode, kind == CommandKind.READ);
        task.blockNanos = mode == Mode.BLOCKING ? BlockingTime.of(command) : 0;
        return task;
    }

    /**
     * WAIT covers only its own connection's writes, and the caller's went over others. So a fleeting write goes first:
     * a replica that has it has all that came before.
     */
    private Plan waitForReplicas(CommandArguments wait) {
        int group = groups.of(wait);
        List<Object> keys = Groups.keysOf(wait);
        String tag = keys.isEmpty() ? "wait" : JedisClusterHashTag.getHashTag(Groups.text(keys.get(0)));
        for (int i = 0; groups.topology() instanceof Cluster && groups.of("{" + tag + "}") != group; i++) {
            tag = String.valueOf(i); // A key with a stray brace is no tag for itself; some number has its slot.
        }
        CommandArguments write = new CommandArguments(Command.SET)
                .key(Names.RESERVED_PREFIX + "{" + tag + "}:wait")
                .addObjects("", "PX", 1);
        Task task = new Task(new Operation.Replicated(new Operation.Single(write), wait), group, Mode.BLOCKING, false);
        task.blockNanos = BlockingTime.of(wait);
        return new Plan.Gathered(List.of(task), () -> Task.orThrow(task.waited()));
    }

    private static void requireStateless(CommandArguments command, CommandKind kind) {
        if (kind == CommandKind.STATEFUL) {
            throw new IllegalArgumentException(CommandKind.word(command, 0) + " changes one connection, and the next"
                    + " command may take another. Use withConnection, transaction, watch or subscribe");
        }
    }

    private static void requireNoPatterns(CommandArguments sort) {
        for (int i = 2; i < sort.size(); i++) {
            String option = CommandKind.word(sort, i);
            if ((option.equals("BY") || option.equals("GET"))
                    && CommandKind.word(sort, i + 1).contains("*")) {
                throw new IllegalArgumentException("SORT with a " + option + " pattern reads keys of other nodes. Keep"
                        + " them under one {tag} and run it through withConnection(key, ...)");
            }
        }
    }

    private static List<byte[]> encode(List<String> texts) {
        return texts.stream().map(SafeEncoder::encode).toList();
    }
}
