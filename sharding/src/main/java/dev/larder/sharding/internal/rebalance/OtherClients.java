package dev.larder.sharding.internal.rebalance;

import static dev.larder.sharding.internal.rebalance.Server.command;

import dev.larder.core.spi.Deadline;
import dev.larder.sharding.RebalanceException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import redis.clients.jedis.Protocol.Command;

/** Finds out whether anyone else is connected to a shard's database. An old ShardedJedis has no name to go by. */
final class OtherClients {

    /** For connections that were just closed, or are being refused, to go. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private static final Duration POLL = Duration.ofMillis(10);
    private static final int SHOWN = 5;

    private OtherClients() {}

    /** Throws if a client that is connected now stays so. */
    static void requireNone(Server server, Set<String> bystanders) {
        Deadline deadline = Deadline.after(GRACE);
        List<Client> clients = list(server, bystanders);
        while (!clients.isEmpty() && !deadline.hasPassed()) {
            LockSupport.parkNanos(POLL.toNanos());
            clients =
                    list(server, bystanders).stream().filter(clients::contains).toList();
        }
        if (!clients.isEmpty()) {
            throw new RebalanceException(server + " still has " + clients.size() + " other connection(s): "
                    + clients.stream().limit(SHOWN).toList()
                    + ". Stop the application first. A client that only watches can be ignored by its name, user or IP"
                    + " address.");
        }
    }

    private static List<Client> list(Server server, Set<String> bystanders) {
        String self = Long.toString(server.number(command(Command.CLIENT, "ID")));
        return server.text(command(Command.CLIENT, "LIST"))
                .lines()
                .filter(line -> field(line, "db").equals(Integer.toString(server.database())))
                .filter(line -> !field(line, "flags").matches(".*[SMO].*")) // Replicas, the primary, monitors.
                .map(line ->
                        new Client(field(line, "id"), field(line, "addr"), field(line, "name"), field(line, "user")))
                .filter(client -> !client.id.equals(self) && !client.name.startsWith("sentinel-"))
                .filter(client -> client.labels().noneMatch(bystanders::contains))
                .toList();
    }

    private static String field(String line, String name) {
        return Stream.of(line.split(" ", -1))
                .filter(field -> field.startsWith(name + "="))
                .map(field -> field.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    private record Client(String id, String address, String name, String user) {

        Stream<String> labels() {
            String host = address.replaceAll("^\\[|\\]?:\\d+$", "");
            return Stream.of(name, user, host).filter(label -> !label.isEmpty());
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Client client && id.equals(client.id);
        }

        @Override
        public int hashCode() {
            return id.hashCode();
        }

        @Override
        public String toString() {
            return (name.isEmpty() ? "" : name + " ") + "from " + address + " as " + user;
        }
    }
}
