package dev.larder.core.internal.routing;

import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.spi.Node;
import java.util.LinkedHashMap;
import java.util.Map;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.providers.ConnectionProvider;

/** Serves the parts of Jedis that take a connection for themselves: pub/sub and the scan iterators. */
public record Provider(Client client) implements ConnectionProvider {

    @Override
    public Connection getConnection() {
        return client.lend(Groups.PUBSUB_KEY);
    }

    @Override
    public Connection getConnection(CommandArguments command) {
        return client.lend(Groups.keysOf(command).stream().findFirst().orElse(Groups.PUBSUB_KEY));
    }

    @Override
    public Map<String, ConnectionPool> getConnectionMap() {
        Map<String, ConnectionPool> pools = new LinkedHashMap<>();
        for (Node node : Splitter.allNodes(client.groups().topology())) {
            pools.put(node.name(), ((ServerNode) node).pool());
        }
        return pools;
    }

    @Override
    public Map<String, ConnectionPool> getPrimaryNodesConnectionMap() {
        return getConnectionMap();
    }

    /** The client owns the connections. */
    @Override
    public void close() {}
}
