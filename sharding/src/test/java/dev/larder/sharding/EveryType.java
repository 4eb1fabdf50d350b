package dev.larder.sharding;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.commands.JedisCommands;
import redis.clients.jedis.params.XPendingParams;
import redis.clients.jedis.params.XReadGroupParams;

/** A value of each type, large enough to be a hash table on the server and to take several pages to compare. */
enum EveryType {
    STRING {
        @Override
        void create(JedisCommands redis, String key) {
            redis.set(key, String.join("\0", ITEMS));
        }

        @Override
        void alter(JedisCommands redis, String key) {
            redis.setrange(key, 5000, "?");
        }

        @Override
        Object contents(JedisCommands redis, String key) {
            return redis.get(key);
        }
    },
    LIST {
        @Override
        void create(JedisCommands redis, String key) {
            redis.rpush(key, ITEMS.toArray(String[]::new));
        }

        @Override
        void alter(JedisCommands redis, String key) {
            redis.lset(key, -1, "?");
        }

        @Override
        Object contents(JedisCommands redis, String key) {
            return redis.lrange(key, 0, -1);
        }
    },
    SET {
        @Override
        void create(JedisCommands redis, String key) {
            redis.sadd(key, ITEMS.toArray(String[]::new));
        }

        @Override
        void alter(JedisCommands redis, String key) {
            redis.spop(key);
            redis.sadd(key, "?");
        }

        @Override
        Object contents(JedisCommands redis, String key) {
            return redis.smembers(key);
        }
    },
    HASH {
        @Override
        void create(JedisCommands redis, String key) {
            redis.hset(key, ITEMS.stream().collect(toMap(item -> item, item -> item + "!")));
        }

        @Override
        void alter(JedisCommands redis, String key) {
            redis.hset(key, ITEMS.get(7), "?");
        }

        @Override
        Object contents(JedisCommands redis, String key) {
            return redis.hgetAll(key);
        }
    },
    SORTED_SET {
        @Override
        void create(JedisCommands redis, String key) {
            redis.zadd(key, ITEMS.stream().collect(toMap(item -> item, item -> item.hashCode() / 3.0)));
            redis.zadd(key, Double.NEGATIVE_INFINITY, "least");
            redis.zadd(key, 1e300, "most");
        }

        @Override
        void alter(JedisCommands redis, String key) {
            redis.zadd(key, 2e300, "most");
        }

        @Override
        Object contents(JedisCommands redis, String key) {
            return redis.zrangeWithScores(key, 0, -1).toString();
        }
    },
    STREAM {
        @Override
        void create(JedisCommands redis, String key) {
            redis.eval("for i = 1, 600 do redis.call('XADD', KEYS[1], i .. '-0', 'n', i) end", List.of(key), List.of());
            redis.xgroupCreate(key, "ledger", new StreamEntryID(), false);
            redis.xreadGroup(
                    "ledger",
                    "worker",
                    XReadGroupParams.xReadGroupParams().count(550),
                    Map.of(key, StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY));
        }

        @Override
        void alter(JedisCommands redis, String key) {
            redis.xack(key, "ledger", new StreamEntryID(540, 0));
        }

        @Override
        Object contents(JedisCommands redis, String key) {
            return List.of(
                    redis.xrange(key, "-", "+").toString(),
                    redis.xinfoGroups(key).get(0).getLastDeliveredId(),
                    redis.xpending(key, "ledger", XPendingParams.xPendingParams("-", "+", 1000)).stream()
                            .map(pending -> pending.getID() + pending.getConsumerName())
                            .toList());
        }
    };

    private static final List<String> ITEMS =
            IntStream.range(0, 1200).mapToObj(i -> "товар " + i).toList();

    abstract void create(JedisCommands redis, String key);

    /** Makes the smallest change that leaves the size alone. */
    abstract void alter(JedisCommands redis, String key);

    abstract Object contents(JedisCommands redis, String key);
}
