package dev.larder.cache.internal.link;

import static dev.larder.cache.internal.support.Warning.LOG;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Requests;
import dev.larder.cache.internal.support.Chore;
import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Gateway;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One breaker for each node, shared by a client's caches.
 *
 * <p>A breaker opens at the first call that its node does not answer. No caller is used to test the node: a background
 * thread probes the key that failed, and closes the breaker at any answer. The probe is routed like any request, so it
 * also makes the client notice a failover.
 */
final class Breakers implements AutoCloseable {

    private static final Duration PROBE_PAUSE = Duration.ofMillis(100);
    private static final Object OWNER_UNKNOWN = new Object();

    private final Gateway gateway;
    private final Map<Object, NotSentException> open = new ConcurrentHashMap<>();

    Breakers(Gateway gateway) {
        this.gateway = gateway;
    }

    boolean areAllClosed() {
        return open.isEmpty();
    }

    /** Returns why calls for {@code key} are held back, or null if they are not. */
    @Nullable
    NotSentException refusal(Key key) {
        return open.isEmpty() ? null : open.get(ownerOf(key));
    }

    /** Opens the key's breaker if {@code failure} shows that its node does not answer. */
    void record(Key key, RuntimeException failure) {
        String node = silentNode(failure);
        if (node == null || Thread.currentThread().isInterrupted()) {
            return;
        }
        Object owner = ownerOf(key);
        NotSentException refusal = new NotSentException(node, "it has not answered since an earlier failure", failure);
        if (open.putIfAbsent(owner, refusal) == null) {
            LOG.warn("Caches bypass {} until it answers again: {}", node, failure.getMessage());
            if (!Chore.start(gateway.executor(), () -> probe(owner, node, key))) {
                open.remove(owner);
            }
        }
    }

    /** Lets calls through, so that they fail as those of a closed client do. */
    @Override
    public void close() {
        open.clear();
    }

    private void probe(Object owner, String node, Key key) {
        try {
            do {
                Deadline deadline = Deadline.after(gateway.timeout());
                if (silentNode(gateway.call(Requests.probe(key), deadline).failure()) == null) {
                    LOG.info("Caches no longer bypass {}", node);
                    return;
                }
            } while (Chore.sleep(PROBE_PAUSE));
        } catch (IllegalStateException closed) {
            LOG.debug("The client was closed while {} was down", node, closed);
        } finally {
            open.remove(owner);
        }
    }

    private Object ownerOf(Key key) {
        try {
            return gateway.nodeOf(key.getRaw());
        } catch (NotSentException e) {
            return OWNER_UNKNOWN;
        }
    }

    /** Returns the node that did not answer, or null if the failure is of another kind. */
    static @Nullable String silentNode(@Nullable RuntimeException failure) {
        if (failure instanceof NotSentException notSent) {
            return notSent.node();
        }
        return failure instanceof OutcomeUnknownException unknown ? unknown.node() : null;
    }
}
