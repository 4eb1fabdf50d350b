package dev.larder.testkit;

import dev.larder.testkit.internal.waiting.Await;
import java.util.Comparator;
import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/** The cluster as one node sees it: its answer to {@code CLUSTER NODES}. */
record ClusterView(List<Member> members) {
    record Member(String id, String address, String flags, String primaryId, long epoch, List<String> slots) {
        static Member parse(String line) {
            List<String> fields = List.of(line.split(" "));
            List<String> slots = fields.stream()
                    .skip(8)
                    .filter(range -> !range.startsWith("["))
                    .toList();
            String flags = fields.get(2).replace("myself,", "");
            return new Member(fields.get(0), fields.get(1), flags, fields.get(3), Long.parseLong(fields.get(6)), slots);
        }

        boolean owns(int slot) {
            return slots.stream()
                    .map(range -> range.split("-"))
                    .anyMatch(ends ->
                            Integer.parseInt(ends[0]) <= slot && slot <= Integer.parseInt(ends[ends.length - 1]));
        }
    }

    static ClusterView from(RedisServer server) {
        return new ClusterView(nodesOf(server)
                .lines()
                .map(Member::parse)
                .sorted(Comparator.comparing(Member::id))
                .toList());
    }

    /** A replica refuses the command while it loads its primary's data. */
    private static String nodesOf(RedisServer server) {
        try {
            return server.call(Jedis::clusterNodes);
        } catch (JedisDataException loading) {
            Await.until(
                    server + " has loaded its data",
                    () -> server.call(Jedis::ping).equals("PONG"));
            return server.call(Jedis::clusterNodes);
        }
    }

    /** The node's epoch, or -1 if it is not a primary. */
    long epochAsPrimary(String id) {
        return members.stream()
                .filter(member -> member.id.equals(id) && member.flags.contains("master"))
                .mapToLong(Member::epoch)
                .findFirst()
                .orElse(-1);
    }

    boolean owns(String id, int slot) {
        return members.stream().anyMatch(member -> member.id.equals(id) && member.owns(slot));
    }

    boolean hasSlots(String id) {
        return members.stream().anyMatch(member -> member.id.equals(id) && !member.slots.isEmpty());
    }

    /** Any trouble shows as a further flag. */
    boolean isWell(int nodes, int primaries) {
        return count("master") == primaries && count("slave") == nodes - primaries;
    }

    private long count(String onlyFlag) {
        return members.stream().filter(member -> member.flags.equals(onlyFlag)).count();
    }

    /** What all nodes of a settled cluster agree on. */
    List<String> layout() {
        return members.stream()
                .map(member -> String.join(" ", member.id, member.address, member.primaryId) + member.slots)
                .toList();
    }
}
