package dev.larder.verification.drill.fault;

import dev.larder.core.spi.Info;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import dev.larder.testkit.SlotMove;
import dev.larder.verification.drill.history.Timeline;
import dev.larder.verification.drill.history.Timeline.Hazard;
import dev.larder.verification.drill.work.Catalogue;
import dev.larder.verification.drill.work.PlainWork;
import dev.larder.verification.drill.work.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

/**
 * Inflicts one fault at a time on a proxied deployment with replicas, and mends it. It notes the {@link Hazard}s of
 * each as narrowly as it can, since checkers excuse what happens in them. Used by one thread.
 */
public final class Saboteur {

    private static final String STOCK = "larder:{" + Catalogue.SALE + "}:stock";

    /** Texts that only clients send, so that replication and the sentinels' checks are spared. */
    private static final List<String> REQUESTS = List.of("RPUSH", "EVAL", STOCK, "string:", "hash:");

    private final Deployment deployment;
    private final Timeline timeline;
    private final SplittableRandom random;
    private final Map<Hazard, Long> hazards = new EnumMap<>(Hazard.class);

    private List<RedisServer> primaries;
    private long lastSeenInStep = System.nanoTime();

    public Saboteur(Deployment deployment, Timeline timeline, SplittableRandom random) {
        this.deployment = deployment;
        this.timeline = timeline;
        this.random = random;
        this.primaries = new ArrayList<>(deployment.primaries());
    }

    /** Returns when the deployment is whole again. */
    public void inflict(ServerFault fault) {
        settle();
        RedisServer primary = random.nextBoolean() ? any(primaries) : keeperOfTheSale();
        long start = System.nanoTime();
        inflict(fault, primary, deployment.proxyOf(primary));
        settle();
        timeline.addFault(fault + " " + primary, start);
    }

    private RedisServer keeperOfTheSale() {
        return deployment.primaryOf(STOCK);
    }

    private void inflict(ServerFault fault, RedisServer primary, FaultProxy proxy) {
        switch (fault) {
            case CUT_CONNECTIONS -> repeat(3, proxy::cutConnections);
            case CUT_REPLIES -> repeat(6, () -> REQUESTS.forEach(proxy::cutReplyTo));
            case LATE_REQUESTS -> stall(proxy);
            case DELAY -> during(() -> proxy.delay(Duration.ofMillis(random.nextLong(5, 400))), 400, 900);
            case SILENCE ->
                during(any(List.of(proxy::goSilent, proxy::holdReplies, proxy::holdRequests)), 1_700, 1_900);
            case REFUSAL -> during(proxy::refuse, 100, 700);
            case FREEZE -> during(any(List.of(primary, primary, deployment.replicaOf(primary)))::freeze, 600, 1_600);
            case RESTART -> kill(primary);
            case REPLICA_RESTART -> kill(deployment.replicaOf(primary));
            case SCRIPT_FLUSH -> repeat(3, () -> primary.call(Jedis::scriptFlush));
            case FULL_MEMORY -> fill(primary, "noeviction");
            case EVICTION -> {
                begin(Hazard.EVICTION);
                fill(primary, "volatile-lru");
            }
            case KILL_AND_FAILOVER -> failOver(primary, primary::kill);
            case FREEZE_AND_FAILOVER -> failOver(primary, primary::freeze);
            case PLANNED_FAILOVER -> swap(primary);
            case SENTINEL_RESTART -> during(any(deployment.sentinels())::kill, 100, 600);
            case SLOT_MIGRATION ->
                Stream.of(STOCK, any(PlainWork.LISTS), "string:" + random.nextInt(16))
                        .forEach(this::migrate);
        }
    }

    /** Releases all at once, since one stalled request may be queued behind another. */
    private void stall(FaultProxy proxy) {
        List<FaultProxy.Stall> stalls =
                REQUESTS.stream().map(proxy::stallNextRequest).toList();
        sleep(600, 1_500);
        Race.run(stalls.size(), i -> {
            stalls.get(i).release();
            return i;
        });
    }

    /** A server that was a replica has a whole append-only file only when it has rewritten it. */
    private void kill(RedisServer server) {
        Waits.until(() -> Stream.of("aof_rewrite_in_progress", "aof_rewrite_scheduled")
                .allMatch(field -> number(server, field) == 0));
        during(server::kill, 50, 400);
    }

    private void fill(RedisServer primary, String policy) {
        primary.call(jedis -> jedis.configSet("maxmemory-policy", policy));
        during(() -> primary.call(jedis -> jedis.configSet("maxmemory", "1")), 300, 600);
        primary.call(jedis -> jedis.configSet("maxmemory", "0"));
    }

    /** Cuts the replica off first, so that the primary takes acknowledged writes with it. */
    private void failOver(RedisServer primary, Runnable end) {
        RedisServer replica = deployment.replicaOf(primary);
        long inStep = awaitReplicas();
        during(replica::freeze, 50, 150);
        ClientKillParams link = ClientKillParams.clientKillParams().type(ClientType.REPLICA);
        during(() -> primary.call(jedis -> jedis.clientKill(link)), 300, 500);
        end.run();
        timeline.addHazard(Hazard.LOST_WRITES, inStep);
        replica.thaw();
        primaries.set(primaries.indexOf(primary), deployment.awaitFailover(primary));
        if (electsPrimaries()) {
            sleep(0, 300);
            begin(Hazard.DEPOSED_PRIMARY);
        }
    }

    /** Only Sentinel promotes a replica without stopping the primary's writes first. */
    private void swap(RedisServer primary) {
        if (deployment.kind() == Kind.SENTINEL) {
            hazards.put(Hazard.LOST_WRITES, awaitReplicas());
        }
        if (electsPrimaries()) {
            begin(Hazard.DEPOSED_PRIMARY);
        }
        primaries.set(primaries.indexOf(primary), deployment.failover(primary));
    }

    /** Where nothing is elected, the address moves with the role, and the old primary is out of reach. */
    private boolean electsPrimaries() {
        return deployment.kind() == Kind.SENTINEL || deployment.kind() == Kind.CLUSTER;
    }

    private void migrate(String key) {
        SlotMove move = deployment.beginSlotMove(key);
        sleep(20, 100);
        during(() -> move.moveKeys(key), 50, 200);
        move.finish();
    }

    /** Mends everything. Silence, or a busy machine, can bring about a failover that nobody asked for. */
    public void settle() {
        deployment.heal();
        long inStep = awaitReplicas();
        List<RedisServer> found = deployment.primaries();
        if (!found.equals(primaries)) {
            hazards.put(Hazard.LOST_WRITES, lastSeenInStep);
            hazards.put(Hazard.DEPOSED_PRIMARY, lastSeenInStep);
            primaries = new ArrayList<>(found);
        }
        lastSeenInStep = inStep;
        hazards.forEach(timeline::addHazard);
        hazards.clear();
    }

    /** Returns a time before which every acknowledged write is on a replica too. */
    private long awaitReplicas() {
        long time = System.nanoTime();
        for (RedisServer primary : deployment.primaries()) {
            long offset = number(primary, "master_repl_offset");
            Waits.until(() -> number(deployment.replicaOf(primary), "master_repl_offset") >= offset);
        }
        return time;
    }

    private static long number(RedisServer server, String field) {
        return Long.parseLong(new Info(server.call(jedis -> jedis.sendCommand(Command.INFO))).get(field));
    }

    private void begin(Hazard hazard) {
        hazards.put(hazard, System.nanoTime());
    }

    private void repeat(int times, Runnable blow) {
        for (int i = 0; i < times; i++) {
            during(blow, 40, 140);
        }
    }

    private void during(Runnable fault, int leastMillis, int mostMillis) {
        fault.run();
        sleep(leastMillis, mostMillis);
    }

    private void sleep(int leastMillis, int mostMillis) {
        Waits.sleep(Duration.ofMillis(random.nextInt(leastMillis, mostMillis)));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
