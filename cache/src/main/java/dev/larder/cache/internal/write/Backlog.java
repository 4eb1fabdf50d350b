package dev.larder.cache.internal.write;

import dev.larder.cache.internal.entry.Key;
import dev.larder.core.spi.Gateway;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The invalidations that a client owes to Redis. Past a limit it remembers only which groups of keys they were in, and
 * owes a clear; keys of other groups, such as those of a healthy shard, are not held up by that.
 *
 * <p>Every debt is a new object, and paying it removes only that object, so one that is added during a replay stays.
 */
final class Backlog {

    private final Gateway gateway;
    private final Map<Key, Object> keys = new ConcurrentHashMap<>();
    private final Map<Integer, Object> groups = new ConcurrentHashMap<>();
    /** Spares reads the lookups. A concurrent map can seem empty when it is not. */
    private volatile boolean everUsed;

    Backlog(Gateway gateway) {
        this.gateway = gateway;
    }

    void add(Key key, int limit) {
        everUsed = true;
        if (keys.size() < limit || keys.containsKey(key)) {
            keys.put(key, new Object());
        } else {
            groups.put(gateway.groupOf(key.getRaw()), new Object());
        }
    }

    boolean covers(Key key) {
        return everUsed && (keys.containsKey(key) || groups.containsKey(gateway.groupOf(key.getRaw())));
    }

    /** Returns the number of keys, and one more if a clear is owed. */
    int size() {
        return keys.size() + (owesClear() ? 1 : 0);
    }

    boolean owesClear() {
        return !groups.isEmpty();
    }

    /** Returns what is owed now. Take it before sending whatever is to pay it. */
    Statement statement() {
        return new Statement();
    }

    /** The debts of one moment. {@code Map.copyOf} would throw at a key that is paid and added again meanwhile. */
    final class Statement {
        final Map<Key, Object> owedKeys = new HashMap<>(keys);
        private final Map<Integer, Object> owedGroups = new HashMap<>(groups);

        void paid(Key key) {
            keys.remove(key, owedKeys.get(key));
        }

        void paidInFull() {
            owedKeys.forEach(keys::remove);
            owedGroups.forEach(groups::remove);
        }
    }
}
