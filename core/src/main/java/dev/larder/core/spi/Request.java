package dev.larder.core.spi;

import dev.larder.core.Script;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;

/** A command or script for the {@link Gateway}, and how to deliver it. Immutable; arrays are not copied. */
public record Request(
        Body body,
        boolean repeatable,
        @Nullable Node node,
        @Nullable Wait replicaWait) {

    /** What is sent. */
    public sealed interface Body {}

    /** A plain command, routed by the keys that were added with {@link CommandArguments#key}. */
    public record Command(CommandArguments arguments) implements Body {}

    /** A script call, routed by its keys, which must lie together. */
    public record Evaluation(Script<?> script, List<byte[]> keys, Function<ServerId, List<byte[]>> arguments)
            implements Body {}

    /** A {@code WAIT} that follows the body on the same connection. */
    public record Wait(int replicas, Duration timeout) {}

    /** Returns a request for one command. */
    public static Request of(CommandArguments command) {
        return new Request(new Command(command), false, null, null);
    }

    /** Returns a request for a script call, which recovers from {@code NOSCRIPT}. */
    public static Request of(Script<?> script, List<byte[]> keys, List<byte[]> arguments) {
        return of(script, keys, server -> arguments);
    }

    /**
     * Returns a request for a script call whose arguments depend on the server that gets it. The function runs just
     * before each attempt is written, perhaps on an I/O thread, so it must be quick and must not throw.
     */
    public static Request of(Script<?> script, List<byte[]> keys, Function<ServerId, List<byte[]>> arguments) {
        return new Request(new Evaluation(script, keys, arguments), false, null, null);
    }

    /**
     * Lets the request be sent again after a lost reply, as reads are anyway. An earlier attempt may still run after a
     * later one. If no attempt is answered and any may have run, the failure is an {@code OutcomeUnknownException}.
     */
    public Request allowRepeats() {
        return new Request(body, true, node, replicaWait);
    }

    /** Sends the request to {@code node} whatever its keys, and follows no redirection. */
    public Request on(Node node) {
        return new Request(body, repeatable, node, replicaWait);
    }

    /**
     * Follows the request with {@code WAIT} in the same round trip, on a connection that nobody else is using. The
     * timeout should end before the call's deadline does. {@link Reply#replicas} has the answer.
     */
    public Request thenWait(int replicas, Duration timeout) {
        return new Request(body, repeatable, node, new Wait(replicas, timeout));
    }
}
