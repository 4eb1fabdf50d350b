package dev.larder.sharding.internal.rebalance;

import static dev.larder.sharding.internal.rebalance.Server.command;

import dev.larder.sharding.LayoutException;
import dev.larder.sharding.internal.layout.LayoutRecord;
import dev.larder.sharding.internal.layout.LayoutRecord.Role;
import dev.larder.sharding.internal.layout.LayoutRecord.State;
import java.util.HashMap;
import java.util.Map;
import redis.clients.jedis.Protocol.Command;

/**
 * The servers' layout records in a rebalance. Every server is marked {@code PREPARING}, then {@code MOVING}, and after
 * the last key has moved, {@code SETTLED}. So once any says {@code MOVING}, one without a record has lost its data.
 */
final class Marks {

    private final Fleet fleet;
    private final Map<Server, LayoutRecord> found = new HashMap<>();

    /** Reads the records, and throws unless they are those of this rebalance: before, during or after it. */
    Marks(Fleet fleet) {
        this.fleet = fleet;
        for (Server server : fleet.servers()) {
            LayoutRecord record = server.record();
            if (record == null) {
                continue;
            }
            if (!fits(record, fleet.oldRole(server), fleet.newRole(server))) {
                throw new LayoutException(server + " is on record as " + record + ", but this rebalance takes it from "
                        + fleet.oldRole(server) + " to " + fleet.newRole(server)
                        + ". Start from the layout on record, and finish one rebalance before the next.");
            }
            found.put(server, record);
        }
        for (Server server : fleet.servers()) {
            if (isBlank(server) && anyIsMoving()) {
                throw new LayoutException(server + " has lost its layout record in the middle of a rebalance, so keys"
                        + " that were moved to it may be missing too. Check its address, or restore its data. To go on"
                        + " without that data, delete " + LayoutRecord.KEY + " on every shard.");
            }
        }
    }

    private static boolean fits(LayoutRecord record, Role before, Role after) {
        Role next = record.next();
        if (next == null) {
            boolean isSpare = !record.role().isMember() && !before.isMember();
            return isSpare || record.role().equals(before) || record.role().equals(after);
        }
        return (record.role().equals(before) && next.equals(after))
                || (record.role().equals(after) && next.equals(before));
    }

    boolean isBlank(Server server) {
        return !found.containsKey(server);
    }

    /** Returns whether an earlier run may have moved keys. */
    boolean isResumed() {
        return anyIsMoving() || fleet.servers().stream().allMatch(s -> done(s).equals(found.get(s)));
    }

    private boolean anyIsMoving() {
        return found.values().stream().anyMatch(record -> record.state() == State.MOVING);
    }

    /** Refuses new connections from now on. */
    void prepare() {
        for (Server server : fleet.servers()) {
            LayoutRecord record = found.get(server);
            if (record == null || record.state() == State.SETTLED) {
                mark(server, State.PREPARING);
            }
        }
    }

    /** Puts back what was there before {@link #prepare}. */
    void undo() {
        for (Server server : fleet.servers()) {
            LayoutRecord record = found.get(server);
            server.call(record == null ? command(Command.DEL, LayoutRecord.KEY) : record.store());
        }
    }

    void begin() {
        fleet.servers().forEach(server -> mark(server, State.MOVING));
    }

    /** Admits the new layout's clients. A server that leaves keeps a record too, which turns the old ones away. */
    void settle() {
        fleet.servers().forEach(server -> server.call(done(server).store()));
    }

    private void mark(Server server, State state) {
        server.call(new LayoutRecord(state, fleet.oldRole(server), fleet.newRole(server)).store());
    }

    private LayoutRecord done(Server server) {
        return LayoutRecord.settled(fleet.newRole(server));
    }
}
