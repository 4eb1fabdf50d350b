package dev.larder.core.internal.topology;

import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Line;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisAccessControlException;

/**
 * A cluster as one of its nodes sees it.
 *
 * @param primaries those that own slots, and those that own none yet but may be importing keys
 * @param members every primary and replica
 */
record SlotMap(List<Range> ranges, Set<HostAndPort> primaries, Set<HostAndPort> members) {

    record Range(int first, int last, HostAndPort owner) {}

    /** Asks the node at {@code asked}. */
    static SlotMap read(Line line, HostAndPort asked, Deadline deadline) {
        SlotMap map = new SlotMap(new ArrayList<>(), new LinkedHashSet<>(), new LinkedHashSet<>());
        Object slots = line.call(new CommandArguments(Command.CLUSTER).add("SLOTS"), deadline);
        for (Object entry : (List<?>) Objects.requireNonNull(slots)) {
            List<?> fields = (List<?>) entry;
            HostAndPort owner = address(fields.get(2), asked);
            map.ranges.add(new Range(number(fields.get(0)), number(fields.get(1)), owner));
            map.primaries.add(owner);
            fields.stream().skip(2).forEach(member -> map.members.add(address(member, asked)));
        }
        map.primaries.addAll(primariesWithoutSlots(line, asked, deadline));
        return map;
    }

    /** A node that does not know its own host name leaves it out. */
    static HostAndPort orSameHost(HostAndPort address, HostAndPort asked) {
        return address.getHost().isEmpty() ? new HostAndPort(asked.getHost(), address.getPort()) : address;
    }

    /** A line is: id, ip:port@bus, flags, primary, ping, pong, epoch, link, then any slots and [migrations]. */
    private static List<HostAndPort> primariesWithoutSlots(Line line, HostAndPort asked, Deadline deadline) {
        Object table;
        try {
            table = line.call(new CommandArguments(Command.CLUSTER).add("NODES"), deadline);
        } catch (JedisAccessControlException barred) {
            return List.of();
        }
        return BuilderFactory.STRING
                .build(table)
                .lines()
                .map(row -> row.split(" ", 10))
                .filter(row -> row.length == 8 || (row.length > 8 && row[8].startsWith("[")))
                .filter(row -> row[2].matches("(myself,)?master(,nofailover)?") && row[7].equals("connected"))
                .map(row -> orSameHost(HostAndPort.from(row[1].substring(0, row[1].indexOf('@'))), asked))
                .toList();
    }

    private static HostAndPort address(Object member, HostAndPort asked) {
        List<?> fields = (List<?>) member;
        String host = Objects.requireNonNullElse(BuilderFactory.STRING.build(fields.get(0)), "");
        return orSameHost(new HostAndPort(host, number(fields.get(1))), asked);
    }

    private static int number(Object reply) {
        return ((Long) reply).intValue();
    }
}
