package dev.larder.cache.internal.near;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.support.Utf8;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Line;
import dev.larder.core.spi.Node;
import dev.larder.core.spi.ServerId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisException;

/**
 * One tracking connection, on which a node reports every change under some prefixes. It is never reconnected, so an
 * entry that was read while a feed was alive dies with it.
 *
 * <p>Redis queues a report before it acknowledges the write. So once a heartbeat is answered, every change that was
 * acknowledged before the heartbeat was <em>sent</em> has been handled, and the feed is trusted for a fixed time from
 * then. The heartbeat is {@code HELLO}, whose answer also shows when the node has been made a replica.
 *
 * <p>The feed's own thread connects and receives; the {@link Tracker} sends heartbeats, one at a time.
 */
final class Feed implements Runnable {

    private static final long TRUST_NANOS = TimeUnit.MILLISECONDS.toNanos(900);

    private final Node node;
    private final Set<Key> prefixes;
    private final Duration timeout;
    private final Tracker tracker;

    private volatile @Nullable Line line;
    private volatile String serverInfo = "";
    private volatile long trustedUntil = System.nanoTime();
    private volatile long beatSentAt;
    private volatile boolean beatAnswered;
    private volatile boolean tracking;
    private volatile boolean closed;

    Feed(Node node, Set<Key> prefixes, Duration timeout, Tracker tracker) {
        this.node = node;
        this.prefixes = prefixes;
        this.timeout = timeout;
        this.tracker = tracker;
    }

    boolean isTrustedAt(long now) {
        return trustedUntil - now > 0 && !closed;
    }

    boolean isClosed() {
        return closed;
    }

    boolean covers(Key prefix) {
        return prefixes.contains(prefix);
    }

    /** Returns whether this feed comes from {@code server}. A redirected read is answered by another. */
    boolean isFrom(ServerId server) {
        return serverInfo.contains(server.runId());
    }

    @Override
    public void run() {
        Deadline deadline = Deadline.after(timeout);
        try (Line opened = node.open(deadline)) {
            line = opened;
            if (!closed) {
                startTracking(opened, deadline);
            }
            while (!closed) {
                handle(opened.receive());
            }
        } catch (RuntimeException e) {
            fail(e.getMessage());
        } finally {
            closed = true;
        }
    }

    /** Sends a heartbeat, or gives the connection up if the last one has gone unanswered for the whole timeout. */
    void beat() {
        Line current = line;
        if (current == null || !tracking) {
            return;
        }
        long now = System.nanoTime();
        if (beatAnswered) {
            beatSentAt = now;
            beatAnswered = false;
            try {
                current.send(hello(), Deadline.after(timeout));
            } catch (JedisException e) {
                fail(e.getMessage());
            }
        } else if (now - beatSentAt > Math.max(timeout.toNanos(), TRUST_NANOS)) {
            fail("its heartbeat was not answered");
        }
    }

    void close() {
        closed = true;
        Line current = line;
        if (current != null) {
            current.close();
        }
    }

    private void fail(@Nullable String reason) {
        if (!closed) {
            close();
            tracker.noteLost(node, reason);
        }
    }

    private void startTracking(Line opened, Deadline deadline) {
        Object info = opened.call(new CommandArguments(Command.INFO).add("server"), deadline);
        serverInfo = info == null ? "" : Utf8.text(info);
        beatSentAt = System.nanoTime();
        Object greeting = opened.call(hello(), deadline);
        CommandArguments track = new CommandArguments(Command.CLIENT).addObjects("TRACKING", "ON", "BCAST");
        prefixes.forEach(prefix -> track.add("PREFIX").add(prefix));
        opened.call(track, deadline);
        handle(greeting);
        tracking = true;
    }

    private void handle(@Nullable Object message) {
        if (!(message instanceof List<?> parts) || parts.isEmpty()) {
            return;
        }
        if (parts.get(0) instanceof Map.Entry) {
            handleGreeting(parts);
        } else if (is(parts.get(0), "invalidate")) {
            if (parts.get(1) instanceof List<?> keys) {
                keys.forEach(key -> tracker.drop(new Key((byte[]) key)));
            } else {
                prefixes.forEach(tracker::dropAll);
            }
        }
    }

    private void handleGreeting(List<?> facts) {
        for (Object fact : facts) {
            if (fact instanceof Map.Entry<?, ?> entry
                    && is(entry.getKey(), "role")
                    && is(entry.getValue(), "replica")) {
                fail("it has become a replica");
            }
        }
        trustedUntil = beatSentAt + TRUST_NANOS;
        beatAnswered = true;
    }

    private static boolean is(@Nullable Object reply, String word) {
        return reply instanceof byte[] && Utf8.text(reply).equals(word);
    }

    private static CommandArguments hello() {
        return new CommandArguments(Command.HELLO).add(3);
    }
}
