package dev.larder.cache.internal.near;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.support.Chore;
import dev.larder.cache.internal.support.Warning;
import dev.larder.core.NotSentException;
import dev.larder.core.spi.Gateway;
import dev.larder.core.spi.Node;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one {@link Feed} to each node for all of a client's near caches, and passes changes on to them.
 *
 * <p>The feeds are tended under a lock: by a background thread, and by whoever adds or removes a near cache. Readers
 * and the feeds' threads take no lock.
 */
public final class Tracker implements AutoCloseable {

    private static final Duration HEARTBEAT = Duration.ofMillis(200);

    private final Gateway gateway;
    private final List<NearCache<?, ?>> caches = new CopyOnWriteArrayList<>();
    private final Map<Node, Feed> feeds = new ConcurrentHashMap<>();
    private final ReentrantLock lock = new ReentrantLock();
    private final Chore chore;
    private final Warning lost = new Warning("Near caches do not serve keys of {} until it can be tracked: {}");

    private Tracker(Gateway gateway) {
        this.gateway = gateway;
        this.chore = new Chore(gateway.executor(), HEARTBEAT, () -> !caches.isEmpty(), this::tend);
    }

    public static Tracker of(Gateway gateway) {
        return gateway.shared(Tracker.class, () -> new Tracker(gateway));
    }

    /** Drops a key from every near cache of this client, and voids reads of it that are under way. */
    public void drop(Key key) {
        for (NearCache<?, ?> cache : caches) {
            if (key.startsWith(cache.prefix())) {
                cache.drop(key);
            }
        }
    }

    /** Does what {@link #drop} does, for all of a cache's keys. */
    public void dropAll(Key prefix) {
        for (NearCache<?, ?> cache : caches) {
            if (prefix.equals(cache.prefix())) {
                cache.dropAll();
            }
        }
    }

    @Override
    public void close() {
        caches.clear();
        tend();
    }

    void add(NearCache<?, ?> cache) {
        caches.add(cache);
        tend();
        chore.wake();
    }

    void remove(NearCache<?, ?> cache) {
        caches.remove(cache);
        tend();
    }

    /** Returns the feed that will report every change of {@code key} from now on, if there is one. */
    @Nullable
    Feed feedOf(Key prefix, Key key) {
        try {
            Feed feed = feeds.get(gateway.nodeOf(key.getRaw()));
            return feed != null && feed.covers(prefix) && feed.isTrustedAt(System.nanoTime()) ? feed : null;
        } catch (NotSentException ownerUnknown) {
            return null;
        }
    }

    void noteLost(Node node, @Nullable String reason) {
        lost.log(node.name(), reason);
    }

    private void tend() {
        lock.lock();
        try {
            Set<Key> prefixes = caches.stream().map(NearCache::prefix).collect(Collectors.toUnmodifiableSet());
            List<Node> nodes = prefixes.isEmpty() ? List.of() : gateway.nodes();
            feeds.forEach((node, feed) -> {
                if (feed.isClosed()
                        || !nodes.contains(node)
                        || !prefixes.stream().allMatch(feed::covers)) {
                    feed.close();
                    feeds.remove(node);
                } else {
                    feed.beat();
                }
            });
            for (Node node : nodes) {
                feeds.computeIfAbsent(node, missing -> start(node, prefixes));
            }
        } finally {
            lock.unlock();
        }
    }

    private Feed start(Node node, Set<Key> prefixes) {
        Feed feed = new Feed(node, prefixes, gateway.timeout(), this);
        Chore.start(gateway.executor(), feed);
        return feed;
    }
}
