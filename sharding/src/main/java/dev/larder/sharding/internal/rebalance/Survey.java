package dev.larder.sharding.internal.rebalance;

import static dev.larder.sharding.internal.rebalance.Server.command;

import dev.larder.sharding.RebalancePlan;
import dev.larder.sharding.RebalancePlan.Load;
import dev.larder.sharding.RebalancePlan.Move;
import dev.larder.sharding.StrayKey;
import dev.larder.sharding.internal.layout.KeyText;
import dev.larder.sharding.internal.rebalance.Fleet.Homes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import redis.clients.jedis.Protocol.Command;

/**
 * One read-only scan of every server, which gives the plan.
 *
 * <p>A key can have two values only if one is misplaced, or if the old layout has two homes for it. Only such suspects
 * are looked up on the other servers, so a tidy layout costs the scan and nothing more.
 */
final class Survey {

    private final Fleet fleet;
    private final Marks marks;
    private final boolean resumed;
    private final Consumer<StrayKey> strays;
    private final List<Server> servers;
    private final long[][] flows;
    private final Findings conflicts = new Findings();
    private final Findings undecided = new Findings();
    private final Findings foreign = new Findings();
    private long misplaced;

    Survey(Fleet fleet, Marks marks, Consumer<StrayKey> strays) {
        this.fleet = fleet;
        this.marks = marks;
        this.resumed = marks.isResumed();
        this.strays = strays;
        this.servers = fleet.servers();
        this.flows = new long[servers.size()][servers.size()];
    }

    RebalancePlan run(Runnable betweenPages) {
        for (Server server : servers) {
            boolean isNewcomer = marks.isBlank(server) && !fleet.oldRole(server).isMember();
            server.scan(keys -> {
                count(server, isNewcomer, keys);
                betweenPages.run();
            });
        }
        return plan();
    }

    private void count(Server server, boolean isNewcomer, List<byte[]> keys) {
        long[] outflows = flows[servers.indexOf(server)];
        List<byte[]> suspects = new ArrayList<>();
        for (byte[] key : keys) {
            Homes before = fleet.oldHomes(key);
            Homes after = fleet.newHomes(key);
            Server target = fleet.choose(after, key);
            outflows[servers.indexOf(target)]++;
            if (isUndecided(server, key, before, after)) {
                undecided.add(KeyText.quote(key) + " on " + server.name());
            }
            if (isNewcomer && !after.include(server)) {
                foreign.add(KeyText.quote(key) + " on " + server.name());
            }
            if (isSuspect(server, before, after)) {
                suspects.add(key);
            }
        }
        if (!suspects.isEmpty()) {
            examine(server, suspects);
        }
    }

    /** Whether it matters how the key is passed, and either nobody said or its place shows otherwise. */
    private boolean isUndecided(Server server, byte[] key, Homes before, Homes after) {
        if (after.isSingle()) {
            return false;
        }
        boolean hasArrived = resumed && server.equals(fleet.choose(after, key));
        boolean isContradicted = before.include(server) && !server.equals(fleet.choose(before, key)) && !hasArrived;
        return !fleet.knowsHowKeysArePassed() || isContradicted;
    }

    private boolean isSuspect(Server server, Homes before, Homes after) {
        return !before.isSingle() || isMisplaced(server, before, after);
    }

    private boolean isMisplaced(Server server, Homes before, Homes after) {
        return !before.include(server) && !(resumed && after.include(server));
    }

    private void examine(Server server, List<byte[]> suspects) {
        List<Server> others = servers.stream().filter(s -> !s.equals(server)).toList();
        List<List<Object>> present = others.stream()
                .map(other -> other.callEach(suspects, key -> command(Command.EXISTS, key)))
                .toList();
        for (int k = 0; k < suspects.size(); k++) {
            byte[] key = suspects.get(k);
            Homes before = fleet.oldHomes(key);
            Homes after = fleet.newHomes(key);
            Server rival = null;
            for (int o = 0; o < others.size() && rival == null; o++) {
                Server other = others.get(o);
                boolean isReported =
                        servers.indexOf(other) < servers.indexOf(server) && isSuspect(other, before, after);
                if (present.get(o).get(k).equals(1L) && !isReported && new Twins(server, other, key).conflict()) {
                    rival = other;
                }
            }
            boolean isMisplaced = isMisplaced(server, before, after);
            misplaced += isMisplaced ? 1 : 0;
            if (rival != null) {
                StrayKey conflict = new StrayKey(key, server.name(), rival.name());
                conflicts.add(conflict.toString());
                strays.accept(conflict);
            } else if (isMisplaced) {
                strays.accept(new StrayKey(key, server.name(), null));
            }
        }
    }

    private RebalancePlan plan() {
        List<Load> loads = new ArrayList<>();
        List<Move> moves = new ArrayList<>();
        for (int from = 0; from < flows.length; from++) {
            String name = servers.get(from).name();
            long after = 0;
            for (int to = 0; to < flows.length; to++) {
                after += flows[to][from];
                if (to != from && flows[from][to] > 0) {
                    moves.add(new Move(name, servers.get(to).name(), flows[from][to]));
                }
            }
            loads.add(new Load(name, Arrays.stream(flows[from]).sum(), after));
        }
        List<String> obstacles = new ArrayList<>();
        conflicts.describe(Twins.CONFLICT).ifPresent(obstacles::add);
        foreign.describe(
                        "A joining server holds %s. They may be another application's: check its address, or flush it.")
                .ifPresent(obstacles::add);
        undecided
                .describe("With key-tags, the new layout puts %s on one shard if passed as a String and on another if"
                        + " passed as byte[]. Say which keys the application passes as byte[]; if that was said, these"
                        + " lie where the other kind would.")
                .ifPresent(obstacles::add);
        return new RebalancePlan(loads, moves, misplaced, conflicts.count(), obstacles);
    }
}
