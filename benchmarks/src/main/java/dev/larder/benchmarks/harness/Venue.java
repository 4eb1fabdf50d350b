package dev.larder.benchmarks.harness;

import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.RedisServer;
import dev.larder.testkit.SelfSigned;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import redis.clients.jedis.HostAndPort;

/** The servers that a row runs on. All its contenders get the same ones. */
public enum Venue {
    SINGLE,
    DELAYED,
    REPLICATED,
    TLS,
    SHARDS,
    CLUSTER;

    static final String ADDRESSES = "venue.addresses";
    static final String PIDS = "venue.pids";
    static final String TRUSTED = "venue.trusted";

    private static final Duration DELAY = Duration.ofMillis(2);

    /** Starts the servers, and gives {@code body} the JVM arguments by which a {@link Stage} finds them. */
    public <T> T host(Function<List<String>, T> body) {
        if (this == TLS) {
            try (SelfSigned certificate = SelfSigned.create();
                    RedisServer server = certificate.startServer()) {
                return body.apply(describe(
                        List.of(server.address()),
                        List.of(server),
                        certificate.pem().toString()));
            }
        }
        Kind kind = this == SHARDS ? Kind.SHARDED : this == CLUSTER ? Kind.CLUSTER : Kind.STANDALONE;
        Deployment.Builder builder = Deployment.builder(kind).replicas(this == REPLICATED ? 1 : 0);
        try (Deployment deployment = (this == DELAYED ? builder.proxied() : builder).start()) {
            List<HostAndPort> addresses =
                    deployment.primaries().stream().map(RedisServer::address).toList();
            if (this == DELAYED) {
                deployment.proxies().get(0).delay(DELAY);
                addresses = List.of(deployment.proxies().get(0).address());
            }
            return body.apply(describe(addresses, deployment.primaries(), ""));
        }
    }

    private static List<String> describe(List<HostAndPort> addresses, List<RedisServer> servers, String trusted) {
        return List.of(
                "-D" + ADDRESSES + "="
                        + addresses.stream().map(Object::toString).collect(Collectors.joining(",")),
                "-D" + PIDS + "="
                        + servers.stream()
                                .map(server -> String.valueOf(server.pid()))
                                .collect(Collectors.joining(",")),
                "-D" + TRUSTED + "=" + trusted);
    }
}
