package dev.larder.cache.internal.write;

import static dev.larder.cache.internal.support.Warning.LOG;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Requests;
import dev.larder.cache.internal.link.Call;
import dev.larder.cache.internal.link.Link;
import dev.larder.cache.internal.near.Tracker;
import dev.larder.cache.internal.support.Chore;
import dev.larder.cache.internal.support.Warning;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Reply;
import java.time.Duration;
import java.util.List;

/**
 * Everything that a client owes and does for one key prefix as a whole: clearing it, and replaying the invalidations
 * that could not be sent. All cache objects with that prefix share it, and a replay outlives them.
 */
public final class Invalidator {

    private static final Duration REPLAY_PAUSE = Duration.ofMillis(100);
    private static final Duration CLEAR_PAUSE = Duration.ofSeconds(5);

    private final Key prefix;
    private final Link link;
    private final Tracker tracker;
    private final Backlog backlog;
    private final Chore replay;
    private final Warning deferred =
            new Warning("Could not invalidate {} ({} keys in all). Other processes may read old values until the"
                    + " invalidation is replayed: {}");

    /** Touched only by the replay. */
    private Deadline nextClear = Deadline.after(Duration.ZERO);

    Invalidator(Key prefix, Link link, Tracker tracker) {
        this.prefix = prefix;
        this.link = link;
        this.tracker = tracker;
        this.backlog = new Backlog(link.gateway());
        this.replay = new Chore(link.gateway().executor(), REPLAY_PAUSE, () -> pending() > 0, this::replay);
    }

    /** Returns whether Redis may hold an entry for {@code key} that this client has invalidated. */
    public boolean owes(Key key) {
        return backlog.covers(key);
    }

    public int pending() {
        return backlog.size();
    }

    /** Invalidates every key, or throws. */
    public void clear() {
        Backlog.Statement debts = backlog.statement();
        try {
            link.gateway().scanPrefix(prefix.getRaw(), page -> {
                List<Key> keys = page.stream().map(Key::new).toList();
                link.insist(link.calls(keys, batch -> Call.of(batch, Requests.invalidate(batch, null), Reply::value)));
            });
        } finally {
            tracker.dropAll(prefix);
        }
        debts.paidInFull();
    }

    /** Drops keys from the near caches. Call it last, or a reader could put back what it read just before. */
    void dropLocally(List<Key> keys) {
        keys.forEach(tracker::drop);
    }

    void defer(List<Key> keys, int limit, RuntimeException cause) {
        keys.forEach(key -> backlog.add(key, limit));
        replay.wake();
        deferred.log(keys.get(0), keys.size(), cause.getMessage());
    }

    /** Makes a last attempt, as the client closes. */
    void settle() {
        try {
            link.insist(owedKeys());
            if (backlog.owesClear()) {
                clear();
            }
        } catch (RuntimeException e) {
            LOG.debug("The last replay for {} failed", prefix, e);
        }
        if (pending() > 0) {
            LOG.error(
                    "The client closed with {} invalidations of \"{}\" unsent. Clear that cache, or old values may be"
                            + " served until they expire",
                    pending(),
                    prefix);
        }
    }

    private void replay() {
        link.send(owedKeys());
        // A clear that cannot finish would only empty the healthy nodes, again and again.
        if (backlog.owesClear() && link.areAllBreakersClosed() && nextClear.hasPassed()) {
            nextClear = Deadline.after(CLEAR_PAUSE);
            LOG.warn("Clearing \"{}\", because more invalidations were missed than could be remembered", prefix);
            clear();
        }
    }

    private List<Call> owedKeys() {
        Backlog.Statement debts = backlog.statement();
        return link.calls(
                List.copyOf(debts.owedKeys.keySet()),
                batch -> Call.of(batch, Requests.invalidate(batch, null), reply -> {
                    if (reply.failure() == null) {
                        batch.forEach(debts::paid);
                    }
                }));
    }
}
