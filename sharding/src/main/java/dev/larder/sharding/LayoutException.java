package dev.larder.sharding;

import redis.clients.jedis.exceptions.JedisException;

/**
 * The settings disagree with how the shards' data is laid out, or a rebalance is unfinished. The refused command was
 * not sent. Trying again does not help until someone does what the message says.
 */
public final class LayoutException extends JedisException {

    private static final long serialVersionUID = 1L;

    /** Makes an exception whose message names the shard and the remedy. */
    public LayoutException(String message) {
        super(message);
    }
}
