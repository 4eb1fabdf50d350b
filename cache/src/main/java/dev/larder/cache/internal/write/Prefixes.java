package dev.larder.cache.internal.write;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.link.Link;
import dev.larder.cache.internal.near.Tracker;
import dev.larder.core.spi.Gateway;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The key prefixes of a client's open caches. It keeps different caches apart, and gives each its invalidator. */
public final class Prefixes implements AutoCloseable {

    private record Use(String cache, Key prefix) {}

    private final Link link;
    private final Tracker tracker;
    private final List<Use> uses = new ArrayList<>();
    private final Map<Key, Invalidator> invalidators = new HashMap<>();

    private Prefixes(Link link, Tracker tracker) {
        this.link = link;
        this.tracker = tracker;
    }

    public static Prefixes of(Gateway gateway) {
        Link link = Link.of(gateway);
        Tracker tracker = Tracker.of(gateway);
        return gateway.shared(Prefixes.class, () -> new Prefixes(link, tracker));
    }

    /** Notes a new cache object. Several may stand for one cache, with the same name and prefix. */
    public synchronized Invalidator open(String cache, Key prefix) {
        Use use = new Use(cache, prefix);
        for (Use other : uses) {
            if (!other.equals(use)
                    && (prefix.startsWith(other.prefix()) || other.prefix().startsWith(prefix))) {
                throw new IllegalArgumentException("The key prefix \"" + prefix + "\" of cache " + cache
                        + " overlaps \"" + other.prefix() + "\" of cache " + other.cache()
                        + ", so their keys could collide; neither prefix may start with the other");
            }
        }
        uses.add(use);
        return invalidators.computeIfAbsent(prefix, missing -> new Invalidator(prefix, link, tracker));
    }

    /** Notes that a cache object was closed. */
    public synchronized void release(String cache, Key prefix) {
        uses.remove(new Use(cache, prefix));
        if (uses.stream().noneMatch(use -> use.prefix().equals(prefix))) {
            invalidators.computeIfPresent(prefix, (key, invalidator) -> invalidator.pending() > 0 ? invalidator : null);
        }
    }

    @Override
    public void close() {
        all().forEach(Invalidator::settle);
    }

    private synchronized List<Invalidator> all() {
        return List.copyOf(invalidators.values());
    }
}
