package dev.larder.benchmarks.harness;

import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.testkit.SelfSigned;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.sync.RedisClusterCommands;
import java.io.File;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.UnifiedJedis;

/**
 * A fork's view of its venue, which starts empty. It makes each kind of client: Larder with its defaults, and the
 * peers as an expert would set them up.
 */
public final class Stage implements AutoCloseable {

    private final Row row;
    private final List<HostAndPort> addresses = Stream.of(
                    System.getProperty(Venue.ADDRESSES, "").split(",", -1))
            .map(HostAndPort::from)
            .toList();
    private final String trusted = System.getProperty(Venue.TRUSTED, "");
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    Stage(Row row) {
        this.row = row;
        flush();
    }

    public List<HostAndPort> addresses() {
        return addresses;
    }

    public int threads() {
        return row.threads();
    }

    public Venue venue() {
        return row.venue();
    }

    public void flush() {
        for (HostAndPort address : addresses) {
            try (Jedis admin = new Jedis(address, jedisConfig())) {
                admin.flushAll();
            }
        }
    }

    public Redis larder() {
        return closeLater(Redis.connect(settings(addresses.size())));
    }

    /** Returns Larder's settings for the first few servers. */
    public RedisSettings settings(int servers) {
        RedisSettings.Builder settings =
                RedisSettings.builder().nodes(addresses.get(0).toString());
        switch (venue()) {
            case CLUSTER -> settings.set("topology", "cluster");
            case TLS -> settings.set("tls.enabled", true).set("tls.ca-file", trusted);
            case SHARDS ->
                settings.set("topology", "sharded")
                        .set(
                                "sharding.shards",
                                IntStream.range(0, servers)
                                        .mapToObj(i -> Map.of(
                                                "name",
                                                "s" + i,
                                                "address",
                                                addresses.get(i).toString()))
                                        .toList());
            default -> {}
        }
        return settings.build();
    }

    public UnifiedJedis jedis() {
        return venue() == Venue.CLUSTER
                ? closeLater(redis.clients.jedis.RedisClusterClient.builder()
                        .nodes(Set.copyOf(addresses))
                        .poolConfig(pool())
                        .build())
                : jedis(addresses.get(0));
    }

    public UnifiedJedis jedis(HostAndPort address) {
        return closeLater(RedisClient.builder()
                .hostAndPort(address)
                .clientConfig(jedisConfig())
                .poolConfig(pool())
                .build());
    }

    /** Returns one shared connection, which is how Lettuce is fastest. */
    public RedisClusterCommands<String, String> lettuce() {
        return venue() == Venue.CLUSTER
                ? closeLater(lettuceCluster().connect()).sync()
                : closeLater(lettuceClient(addresses.get(0)).connect()).sync();
    }

    public io.lettuce.core.RedisClient lettuceClient(HostAndPort address) {
        io.lettuce.core.RedisClient client = io.lettuce.core.RedisClient.create(uri(address));
        if (venue() == Venue.TLS) {
            client.setOptions(io.lettuce.core.ClientOptions.builder()
                    .sslOptions(io.lettuce.core.SslOptions.builder()
                            .trustManager(new File(trusted))
                            .build())
                    .build());
        }
        return closeLater(client);
    }

    public RedisClusterClient lettuceCluster() {
        return closeLater(RedisClusterClient.create(uri(addresses.get(0))));
    }

    public RedissonClient redisson() {
        org.redisson.config.Config config = new org.redisson.config.Config().setNettyThreads(2);
        int connections = Math.min(threads(), 256);
        config.useSingleServer()
                .setAddress("redis://" + addresses.get(0))
                .setConnectionMinimumIdleSize(connections)
                .setConnectionPoolSize(connections + 1);
        RedissonClient client = Redisson.create(config);
        opened.push(client::shutdown);
        return client;
    }

    /** Returns a pool as large as the number of callers. */
    public ConnectionPoolConfig pool() {
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        pool.setMaxTotal(threads());
        pool.setMaxIdle(threads());
        pool.setJmxEnabled(false);
        return pool;
    }

    public <T extends AutoCloseable> T closeLater(T resource) {
        opened.push(resource);
        return resource;
    }

    @Override
    public void close() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private RedisURI uri(HostAndPort address) {
        return RedisURI.Builder.redis(address.getHost(), address.getPort())
                .withSsl(venue() == Venue.TLS)
                .build();
    }

    private JedisClientConfig jedisConfig() {
        DefaultJedisClientConfig.Builder config =
                DefaultJedisClientConfig.builder().autoNegotiateProtocol(false).timeoutMillis(20_000);
        if (venue() == Venue.TLS) {
            config.sslOptions(SslOptions.builder()
                    .truststore(
                            new File(new File(trusted).getParent(), SelfSigned.STORE),
                            SelfSigned.PASSWORD.toCharArray())
                    .build());
        }
        return config.build();
    }
}
