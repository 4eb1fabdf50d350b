package dev.larder.cache.internal.write;

import dev.larder.cache.Invalidation;
import dev.larder.cache.Update;
import dev.larder.cache.UpdateRefusedException;
import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.KeyFormat;
import dev.larder.cache.internal.entry.Requests;
import dev.larder.cache.internal.entry.Requests.Hold;
import dev.larder.cache.internal.entry.Tokens;
import dev.larder.cache.internal.link.Call;
import dev.larder.cache.internal.link.Link;
import dev.larder.cache.internal.support.CacheSettings;
import dev.larder.cache.internal.support.Chore;
import dev.larder.cache.internal.support.Counters;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One cache object's invalidations and updates.
 *
 * <p>An update marks its keys, runs the write, and then invalidates them while it takes its token out of the marks.
 * The caller's thread does all that; one background thread renews the marks of updates that take long.
 */
public final class Writes<K> {

    private final CacheSettings settings;
    private final KeyFormat<K> keyFormat;
    private final Link link;
    private final Invalidator invalidator;
    private final Counters counters;
    private final Tokens tokens = new Tokens();
    private final Set<Writer> writers = ConcurrentHashMap.newKeySet();
    private final Duration renewalPause;
    private final Chore renewal;

    public Writes(CacheSettings settings, KeyFormat<K> keys, Link link, Invalidator invalidator, Counters counters) {
        this.settings = settings;
        this.keyFormat = keys;
        this.link = link;
        this.invalidator = invalidator;
        this.counters = counters;
        this.renewalPause = settings.lease().dividedBy(5);
        this.renewal = new Chore(link.gateway().executor(), renewalPause, () -> !writers.isEmpty(), this::renew);
    }

    public Invalidation invalidate(Collection<? extends K> keys) {
        return invalidate(redisKeys(keys), null);
    }

    public <E extends Exception> Invalidation update(Collection<? extends K> keys, Update.ScopedWrite<K, E> write)
            throws E {
        Writer writer = new Writer();
        writers.add(writer);
        renewal.wake();
        try {
            writer.addAll(keys);
        } catch (RuntimeException | Error notMarked) {
            removeMarksLater(writer.finish(), writer.token);
            throw notMarked;
        }
        try {
            write.commit(writer);
        } catch (Throwable failure) {
            try {
                invalidate(writer.finish(), writer.token);
            } catch (RuntimeException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
        return invalidate(writer.finish(), writer.token);
    }

    private Invalidation invalidate(List<Key> keys, @Nullable String writer) {
        List<Key> unsent = new ArrayList<>();
        List<RuntimeException> failures = new ArrayList<>();
        List<Call> calls = link.calls(
                keys,
                batch -> Call.of(batch, Requests.invalidate(batch, writer), reply -> {
                    RuntimeException failure = reply.failure();
                    if (failure != null) {
                        unsent.addAll(batch);
                        failures.add(failure);
                        invalidator.defer(batch, settings.maxPendingInvalidations(), failure);
                    }
                }));
        try {
            Link.despiteInterrupt(writer == null ? () -> link.send(calls) : () -> link.insist(calls));
        } finally {
            invalidator.dropLocally(keys);
        }
        counters.invalidations.add(keys.size());
        if (unsent.isEmpty()) {
            return new Invalidation.Done();
        }
        counters.deferredInvalidations.add(unsent.size());
        if (writer != null) {
            removeMarksLater(unsent, writer);
        }
        return new Invalidation.Deferred(unsent.stream().map(Key::toString).toList(), failures.get(0));
    }

    private void removeMarksLater(List<Key> keys, String writer) {
        for (List<Key> batch : link.batches(keys)) {
            link.removeLater(batch, Requests.invalidate(batch, writer), settings.lease());
        }
    }

    /** A renewal that fails is tried again at the next round, and the mark outlasts several. */
    private void renew() {
        List<Writer> due = writers.stream().filter(Writer::needsRenewal).toList();
        link.send(
                marking(due.stream().flatMap(writer -> writer.holds().stream()).toList(), reply -> {}));
        for (Writer writer : due) {
            if (!writers.contains(writer)) { // It finished meanwhile, so the renewal may have put its marks back.
                removeMarksLater(List.copyOf(writer.keys), writer.token);
            }
        }
    }

    private List<Call> marking(List<Hold> marks, Consumer<Reply> onReply) {
        return link.calls(marks, batch -> Call.of(batch, Requests.mark(batch, settings.lease()), onReply));
    }

    private List<Key> redisKeys(Collection<? extends K> keys) {
        return keys.stream().map(keyFormat::redisKey).distinct().toList();
    }

    /** One running update. */
    private final class Writer implements Update<K> {
        final String token = tokens.next();
        final Set<Key> keys = ConcurrentHashMap.newKeySet();
        private final Deadline firstRenewal = Deadline.after(renewalPause);

        @Override
        public void addAll(Collection<? extends K> more) {
            if (!writers.contains(this)) {
                throw new IllegalStateException("This update of cache " + settings.name()
                        + " has ended; add keys inside the write, before its commit");
            }
            List<Key> added = redisKeys(more);
            keys.addAll(added);
            try {
                link.insist(marking(holds(added), this::requireMarked));
            } finally {
                invalidator.dropLocally(added);
            }
        }

        boolean needsRenewal() {
            return firstRenewal.hasPassed();
        }

        List<Hold> holds() {
            return holds(keys);
        }

        private List<Hold> holds(Collection<Key> some) {
            return some.stream().map(key -> new Hold(key, token)).toList();
        }

        List<Key> finish() {
            writers.remove(this);
            return List.copyOf(keys);
        }

        private void requireMarked(Reply reply) {
            RuntimeException failure = reply.failure();
            if (failure != null) {
                throw new UpdateRefusedException(
                        "Cache " + settings.name() + " could not mark the keys of an update, so the write must not be"
                                + " committed. Try again, or commit and call invalidate: " + failure.getMessage(),
                        failure);
            }
        }
    }
}
