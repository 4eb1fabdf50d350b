package dev.larder.core.internal.topology;

import dev.larder.core.internal.wire.Endpoint;
import dev.larder.core.internal.wire.Fault;
import dev.larder.core.internal.wire.Transport;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Line;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisConnectionException;

/**
 * Reads the slot map from whichever node answers. Nodes learn of a change at different times, so it stays with one
 * until it is told to move on. One thread uses it at a time.
 */
final class SlotMapSource {

    private final Transport transport;
    private final List<HostAndPort> seeds;

    /** In the order of asking. */
    private final List<HostAndPort> candidates;

    private @Nullable Line line;
    private @Nullable HostAndPort connectedTo;

    SlotMapSource(Transport transport, List<HostAndPort> seeds) {
        this.transport = transport;
        this.seeds = seeds;
        this.candidates = new ArrayList<>(seeds);
    }

    void prefer(HostAndPort address) {
        candidates.remove(address);
        candidates.add(0, address);
    }

    /** Asks another node next, and {@code suspect} last. */
    void avoid(HostAndPort suspect) {
        Collections.rotate(candidates, -1);
        if (candidates.remove(suspect)) {
            candidates.add(suspect);
        }
    }

    /** Returns a map that has slots, or throws the most telling of the nodes' failures. */
    SlotMap read() {
        RuntimeException failure = new JedisConnectionException("no node has been given slots");
        for (int tried = 0; tried < candidates.size() && !transport.isClosed(); tried++) {
            try {
                SlotMap map = readFrom(candidates.get(0));
                if (!map.ranges().isEmpty()) {
                    learn(map.members());
                    return map;
                }
            } catch (RuntimeException e) {
                hangUp();
                failure = Fault.isRejection(failure) ? failure : e;
            }
            Collections.rotate(candidates, -1);
        }
        throw failure;
    }

    private SlotMap readFrom(HostAndPort address) {
        if (line == null || !address.equals(connectedTo)) {
            hangUp();
            line = new Endpoint(transport, address).openLine(deadline());
            connectedTo = address;
        }
        return SlotMap.read(line, address, deadline());
    }

    /** The shorter timeout, since a frozen node delays the news of its own failover. */
    private Deadline deadline() {
        return Deadline.after(transport.timeout())
                .orEarlier(Deadline.after(transport.options().connectTimeout()));
    }

    private void learn(Set<HostAndPort> members) {
        Set<HostAndPort> known = new LinkedHashSet<>(candidates);
        known.removeIf(address -> !members.contains(address) && !seeds.contains(address));
        known.addAll(members);
        candidates.clear();
        candidates.addAll(known);
    }

    private void hangUp() {
        if (line != null) {
            line.close();
            line = null;
        }
    }
}
