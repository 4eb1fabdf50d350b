package dev.larder.core.internal.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.core.internal.topology.Unpartitioned;
import dev.larder.core.internal.wire.CommandKind;
import dev.larder.core.spi.Names;
import dev.larder.core.spi.Topology;
import java.util.List;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.commands.ProtocolCommand;

/** Finds the group of keys, which are text or bytes, and refuses keys that must lie together and do not. */
record Groups(Topology topology) {

    /** All publishing and subscribing meets where this key lives, since shards do not pass messages on. */
    static final String PUBSUB_KEY = Names.RESERVED_PREFIX + "{pubsub}:";

    /** Jedis marks this accessor as internal; this is its only use. It leaves out the source of two commands. */
    static List<Object> keysOf(CommandArguments command) {
        List<Object> keys = command.getKeys();
        ProtocolCommand name = command.getCommand();
        if ((name == Command.ZRANGESTORE || name == Command.GEOSEARCHSTORE) && keys.size() == 1 && command.size() > 2) {
            byte[] source = command.get(2).getRaw();
            return List.of(keys.get(0), keys.get(0) instanceof String ? text(source) : source);
        }
        return keys;
    }

    /** Returns whether all keys are in group 0, so that nothing needs routing. */
    boolean areOne() {
        return topology instanceof Unpartitioned;
    }

    int of(Object key) {
        return key instanceof byte[] bytes ? topology.groupOf(bytes) : topology.groupOf((String) key);
    }

    /** Returns the one group of a command's keys. */
    int of(CommandArguments command) {
        if (areOne()) {
            return 0;
        }
        return of(keysOf(command), command);
    }

    /** Returns the one group of {@code keys}, which belong to {@code what}: a command, or a name for messages. */
    int of(List<?> keys, Object what) {
        if (areOne()) {
            return 0;
        }
        if (keys.isEmpty()) {
            throw new IllegalArgumentException(
                    name(what) + " names no key, so it would reach only one of several nodes."
                            + " Give it a key, use scanKeys or health(), or choose a node with withConnection(key, ...)");
        }
        int group = of(keys.get(0));
        for (int i = 1; i < keys.size(); i++) {
            if (of(keys.get(i)) != group) {
                throw apart(name(what), keys.get(0), keys.get(i));
            }
        }
        return group;
    }

    static IllegalArgumentException apart(String what, Object key, Object other) {
        return new IllegalArgumentException(what + " needs its keys together, but \"" + text(key) + "\" and \""
                + text(other) + "\" are kept apart. Give them the same {tag}, as in {user7}:" + text(key)
                + " and {user7}:" + text(other));
    }

    static String text(Object key) {
        return key instanceof byte[] bytes ? new String(bytes, UTF_8) : key.toString();
    }

    private static String name(Object what) {
        return what instanceof CommandArguments command ? CommandKind.word(command, 0) : what.toString();
    }
}
