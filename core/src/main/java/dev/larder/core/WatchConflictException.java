package dev.larder.core;

import java.util.List;
import redis.clients.jedis.exceptions.JedisException;

/** Watched keys changed during every attempt at a transaction, so it did not run. */
public final class WatchConflictException extends JedisException {

    WatchConflictException(List<String> keys, int attempts) {
        super("The transaction did not run: " + keys + " changed during each of " + attempts
                + " attempts. For keys this busy, use a Script");
    }
}
