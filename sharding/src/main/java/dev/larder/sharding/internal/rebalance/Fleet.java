package dev.larder.sharding.internal.rebalance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.sharding.RebalanceException;
import dev.larder.sharding.internal.layout.LayoutRecord.Role;
import dev.larder.sharding.internal.placement.Placement;
import dev.larder.sharding.internal.topology.ShardingSettings.Endpoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The servers of both layouts, and where a key belongs in each. Servers are told apart by run id and database, since
 * one may go by two addresses, and moving a key onto itself would delete it.
 */
final class Fleet implements AutoCloseable {

    private final Job job;
    private final Placement before;
    private final Placement after;
    private final Map<String, Server> byIdentity = new LinkedHashMap<>();
    private final List<Server> oldShards = new ArrayList<>();
    private final List<Server> newShards = new ArrayList<>();

    Fleet(Job job) {
        this.job = job;
        this.before = job.from().sharding().placement();
        this.after = job.to().sharding().placement();
        try {
            connect(job.to(), newShards);
            connect(job.from(), oldShards);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private void connect(Job.Side side, List<Server> shards) {
        for (Endpoint endpoint : side.sharding().endpoints()) {
            boolean nameIsTaken = servers().stream().anyMatch(s -> s.name().equals(endpoint.name()));
            String name = nameIsTaken ? endpoint.name() + " (old)" : endpoint.name();
            Server server = admit(new Server(name, endpoint, side.client(), job.timeout()));
            if (shards.contains(server)) {
                throw new RebalanceException(server + " and shard " + endpoint.name() + " at " + endpoint.address()
                        + " are the same database on the same server; each shard needs its own.");
            }
            shards.add(server);
        }
    }

    /** Returns the fleet's one connection to the database that {@code fresh} is connected to. */
    private Server admit(Server fresh) {
        try {
            String runId = fresh.info("server").get("run_id");
            if (runId.isEmpty() || "slave".equals(fresh.info("replication").get("role"))) {
                throw new RebalanceException(fresh + " is a replica or a proxy; give the primary's own address.");
            }
            return byIdentity.computeIfAbsent(runId + "/" + fresh.database(), identity -> fresh);
        } finally {
            if (!byIdentity.containsValue(fresh)) {
                fresh.close();
            }
        }
    }

    List<Server> servers() {
        return List.copyOf(byIdentity.values());
    }

    Role oldRole(Server server) {
        return Role.of(before, oldShards.indexOf(server));
    }

    Role newRole(Server server) {
        return Role.of(after, newShards.indexOf(server));
    }

    /** Returns where the old layout looks for a key. */
    Homes oldHomes(byte[] key) {
        return homes(before, oldShards, key);
    }

    /** Returns where the new layout looks for a key. */
    Homes newHomes(byte[] key) {
        return homes(after, newShards, key);
    }

    private static Homes homes(Placement placement, List<Server> shards, byte[] key) {
        Server asBytes = shards.get(placement.shardOf(key));
        return new Homes(asBytes, placement.treatsTextApart() ? shards.get(placement.shardOfText(key)) : asBytes);
    }

    /** Returns the one of a key's homes at which the application looks, if it was said which. */
    Server choose(Homes homes, byte[] key) {
        Predicate<String> byteKeys = job.byteKeys();
        boolean asBytes = homes.isSingle() || (byteKeys != null && byteKeys.test(new String(key, UTF_8)));
        return asBytes ? homes.asBytes() : homes.asText();
    }

    boolean knowsHowKeysArePassed() {
        return job.byteKeys() != null;
    }

    @Override
    public void close() {
        byIdentity.values().forEach(Server::close);
    }

    /** Where a layout puts a key. The two differ only for a tagged key on a Jedis ring with key tags. */
    record Homes(Server asBytes, Server asText) {

        boolean isSingle() {
            return asBytes.equals(asText);
        }

        boolean include(Server server) {
            return asBytes.equals(server) || asText.equals(server);
        }
    }
}
