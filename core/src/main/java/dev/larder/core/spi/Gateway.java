package dev.larder.core.spi;

import dev.larder.core.Redis;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A client as Larder's modules see it, from {@link Redis#gateway}: raw replies, explicit deadlines, and no knowledge of
 * the topology. Thread-safe.
 *
 * <p>Calls follow redirections and failovers until their deadline. A call from an interrupted thread fails and leaves
 * the flag set, so clean-up code clears the flag first and restores it after.
 */
public interface Gateway {

    /** Returns the configured {@code timeout}. */
    Duration timeout();

    /**
     * Runs one request; even a blocking command ends at the deadline. A failure to deliver it, like an error from the server, is in the reply and is not thrown.
     *
     * @throws IllegalArgumentException if the request cannot be routed
     * @throws IllegalStateException if the client is closed
     */
    Reply call(Request request, Deadline deadline);

    /**
     * Runs independent requests in one round trip to each node, all nodes at once, and answers in input order. Each
     * fails on its own; one that is redirected or repeated may run after a later one.
     */
    List<Reply> callAll(List<Request> requests, Deadline deadline);

    /** Returns a number for {@code key}. Keys may share a command or script only if their numbers are equal. */
    int groupOf(byte[] key);

    /**
     * Returns the node that owns {@code key} now, without blocking. A failover gives another {@code Node} object.
     *
     * @throws dev.larder.core.NotSentException if the owner is not known yet
     */
    Node nodeOf(byte[] key);

    /** Returns the primaries as they are known now, without blocking; none if the first discovery has not succeeded. */
    List<Node> nodes();

    /** Returns a number that changes whenever the client learns that keys have another owner. One volatile read. */
    long topologyVersion();

    /**
     * Hands every key that starts with the literal {@code prefix} to {@code action}, a page at a time and perhaps more
     * than once. Starts over if a server restarts or the topology changes meanwhile, and throws if a node is missed.
     */
    void scanPrefix(byte[] prefix, Consumer<List<byte[]>> action);

    /**
     * Returns the client's daemon threads, which start on demand. Closing the client interrupts them and waits for
     * them; a task given after that is refused with {@code RejectedExecutionException}.
     */
    Executor executor();

    /**
     * Returns this client's one object of a type, made at the first call. One that is {@link AutoCloseable} is closed
     * with the client, before its connections are.
     */
    <T> T shared(Class<T> type, Supplier<T> factory);
}
