package dev.larder.sharding.internal.rebalance;

import static dev.larder.sharding.internal.rebalance.Server.command;

import dev.larder.core.spi.Info;
import dev.larder.sharding.RebalanceException;
import java.time.Duration;
import redis.clients.jedis.Protocol.Command;

/** Guards against the two ways in which a server that has accepted a key can still lose it: eviction and failover. */
final class Receiver {

    /** Sizes are estimates, and the server's buffers and tables grow too. */
    private static final int MARGIN_FACTOR = 3;

    private static final int MARGIN_PERCENT = 5;

    private final Server server;
    private final Duration timeout;
    private final boolean evicts;
    private final boolean hasReplica;

    Receiver(Server server, Duration timeout) {
        Info memory = server.info("memory");
        this.server = server;
        this.timeout = timeout;
        this.evicts = number(memory, "maxmemory") > 0 && !"noeviction".equals(memory.get("maxmemory_policy"));
        this.hasReplica = number(server.info("replication"), "connected_slaves") > 0;
    }

    /** Throws if taking this much could make the server evict keys. One that does not evict refuses by itself. */
    void requireRoomFor(long bytes) {
        if (!evicts) {
            return;
        }
        Info memory = server.info("memory");
        long limit = number(memory, "maxmemory");
        if (number(memory, "used_memory") + MARGIN_FACTOR * bytes > limit - limit / 100 * MARGIN_PERCENT) {
            throw new RebalanceException(
                    server + " is near its maxmemory of " + limit + " bytes, and would evict keys. Raise it.");
        }
    }

    /** Waits until a replica has what was just written, if the server had one at the start. */
    void awaitReplica() {
        long millis = Math.max(1, timeout.toMillis() / 2);
        if (hasReplica && server.number(command(Command.WAIT, 1, millis)) == 0) {
            throw new RebalanceException(server + " has no replica that keeps up. Mend or detach its replicas.");
        }
    }

    private static long number(Info info, String field) {
        return info.get(field).isEmpty() ? 0 : Long.parseLong(info.get(field));
    }
}
