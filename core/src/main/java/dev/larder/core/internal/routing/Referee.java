package dev.larder.core.internal.routing;

import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.internal.node.Call;
import dev.larder.core.internal.node.Operation;
import dev.larder.core.internal.node.Operation.Evaluation;
import dev.larder.core.internal.node.Operation.Replicated;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.topology.Cluster;
import dev.larder.core.internal.topology.Discovered;
import dev.larder.core.internal.wire.Fault;
import dev.larder.core.spi.Topology;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisMovedDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/**
 * Decides what an attempt means for its task. A task is tried again only if it certainly did not run, or if running
 * twice does no harm. Either way the task is left with the result that stands if there is no further attempt.
 */
record Referee(Topology topology) {

    /** Records the result of the call's operation number {@code index}, and returns whether to try again. */
    boolean judge(Task task, ServerNode node, Call call, int index, int answered) {
        task.node = node;
        task.redirected = false;
        if (index >= answered) {
            task.asked = null;
            return afterFault(task, node, call.fault());
        }
        Object answer = call.answer(index);
        if (answer instanceof JedisDataException error) {
            return afterError(task, node, error);
        }
        if (answer instanceof Operation.Unguarded unguarded) {
            String reason = "MULTI was refused, so its commands ran one by one: "
                    + unguarded.refusal().getMessage();
            task.fail(new OutcomeUnknownException(node.name(), reason, unguarded.refusal()));
            return false;
        }
        task.succeed(answer, call.server());
        task.kept = call.kept();
        return false;
    }

    private boolean afterFault(Task task, ServerNode node, Fault fault) {
        RuntimeException failure = fault.toException(node.name());
        if (fault.kind() == Fault.Kind.LOST && !task.readOnly) {
            task.doubt = failure;
        }
        task.fail(failure);
        boolean mayMove = suspect(node) && task.pinned == null;
        return switch (fault.kind()) {
            case DELAYED -> true;
            case UNREACHABLE -> mayMove;
            case LOST -> task.repeatable;
            case UNSENT, REJECTED -> false;
        };
    }

    private boolean afterError(Task task, ServerNode node, JedisDataException error) {
        Refusal refusal = Refusal.of(error);
        if (refusal != Refusal.UNKNOWN_SCRIPT) {
            task.asked = null;
        }
        boolean again = switch (refusal) {
            case REDIRECTED ->
                error instanceof JedisRedirectionException redirection && follow(task, node, redirection);
            case UNKNOWN_SCRIPT -> sendSource(task);
            case REPLICA -> leaveReplica(task, node);
            case NOT_NOW -> {
                suspect(node);
                yield true;
            }
            case NONE -> false;
        };
        if (again) {
            task.fail(new NotSentException(node.name(), "it answered " + error.getMessage(), error));
        } else if (refusal == Refusal.REDIRECTED && !(topology instanceof Cluster)) {
            task.fail(new JedisDataException(
                    node.name() + " belongs to a Redis Cluster; set topology = cluster (" + error.getMessage() + ")"));
        } else {
            task.fail(error);
        }
        return again;
    }

    private boolean follow(Task task, ServerNode node, JedisRedirectionException redirection) {
        if (!(topology instanceof Cluster cluster) || task.pinned != null || redirection.getSlot() != task.group) {
            return false;
        }
        boolean moved = redirection instanceof JedisMovedDataException;
        ServerNode target = cluster.follow(node, redirection.getTargetNode(), task.group, moved);
        task.asked = moved ? null : target;
        task.redirected = true;
        return true;
    }

    private static boolean sendSource(Task task) {
        Operation before = task.operation;
        task.operation = withSource(before);
        return !task.operation.equals(before);
    }

    private static Operation withSource(Operation operation) {
        if (operation instanceof Replicated replicated) {
            return new Replicated(withSource(replicated.operation()), replicated.waitCommand());
        }
        return operation instanceof Evaluation evaluation ? evaluation.sendingSource() : operation;
    }

    /** A fixed address gets one more attempt, since its host name may lead to the new primary by now. */
    private boolean leaveReplica(Task task, ServerNode node) {
        boolean first = !task.metReplica;
        task.metReplica = true;
        node.distrustConnections();
        return (suspect(node) && task.pinned == null) || first;
    }

    /** Returns whether the topology may find another node. */
    private boolean suspect(ServerNode node) {
        if (topology instanceof Discovered discovered) {
            discovered.suspect(node);
            return true;
        }
        return false;
    }
}
