package dev.larder.testkit;

import static java.util.stream.Collectors.joining;

import dev.larder.testkit.internal.waiting.Await;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import redis.clients.jedis.params.FailoverParams;

/** One server, or independent shards. Nothing elects a primary here, so this class acts as the operator would. */
final class FixedFormation implements Formation {
    private final Fleet fleet;
    private final List<RedisServer> primaries = new CopyOnWriteArrayList<>();

    FixedFormation(Fleet fleet, int shards) {
        this.fleet = fleet;
        fleet.startGroups(shards, (port, publicPort) -> List.of());
        fleet.groups().forEach(group -> primaries.add(group.get(0)));
    }

    @Override
    public String hocon() {
        if (primaries.size() == 1) {
            return "topology = standalone\nnodes = [\"" + fleet.publicAddress(primaries.get(0)) + "\"]\n";
        }
        return IntStream.range(0, primaries.size())
                .mapToObj(i ->
                        "  { name = %c, address = \"%s\" }\n".formatted('a' + i, fleet.publicAddress(primaries.get(i))))
                .collect(joining("", "topology = sharded\nsharding.shards = [\n", "]\n"));
    }

    @Override
    public RedisServer primaryOf(List<RedisServer> group) {
        return primaries.get(fleet.groups().indexOf(group));
    }

    @Override
    public RedisServer awaitFailover(RedisServer oldPrimary) {
        List<RedisServer> group = fleet.groupOf(oldPrimary);
        if (primaries.contains(oldPrimary)) {
            RedisServer freshest = group.stream()
                    .filter(member -> !member.equals(oldPrimary) && member.isRunning())
                    .max(Comparator.comparingLong(FixedFormation::offset))
                    .orElseThrow(() -> new IllegalStateException(oldPrimary + " has no running replica"));
            replace(oldPrimary, freshest);
        }
        return primaryOf(group);
    }

    @Override
    public void beginFailover(RedisServer primary, RedisServer replica) {
        primary.call(jedis -> jedis.failover(FailoverParams.failoverParams().to(replica.address())));
        Await.until(
                replica + " has taken over",
                () -> primary.replication("master_failover_state").equals("no-failover"));
        replace(primary, replica);
    }

    private void replace(RedisServer primary, RedisServer replica) {
        replica.promote();
        primaries.set(primaries.indexOf(primary), replica);
        if (fleet.plan().proxied()) {
            fleet.swapProxies(primary, replica);
        }
        for (RedisServer member : fleet.groupOf(primary)) {
            if (!member.equals(primary) && !member.equals(replica) && member.isRunning()) {
                member.replicaOf(replica.address());
            }
        }
    }

    private static long offset(RedisServer server) {
        return Long.parseLong(server.replication("master_repl_offset"));
    }

    @Override
    public void awaitWhole() {
        for (RedisServer primary : primaries) {
            fleet.groupOf(primary).stream()
                    .filter(member -> !member.equals(primary))
                    .forEach(member -> member.replicaOf(primary.address()));
        }
    }
}
