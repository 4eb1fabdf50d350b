package dev.larder.core.internal.topology;

import dev.larder.core.internal.config.Options;
import dev.larder.core.internal.node.Nodes;
import dev.larder.core.spi.NodeFactory.Login;
import dev.larder.core.spi.SettingsReader;
import dev.larder.core.spi.Topology;
import dev.larder.core.spi.TopologyProvider;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/** The topology that the settings ask for, and how to start it. */
public record TopologyChoice(String description, Function<Nodes, Topology> start) {

    /** Reads the keys of {@code larder.redis} that concern the topology. One built in code overrides them. */
    public static TopologyChoice read(SettingsReader settings, Topology.@Nullable Factory own) {
        Map<String, TopologyProvider> providers = new LinkedHashMap<>();
        for (TopologyProvider provider :
                ServiceLoader.load(TopologyProvider.class, TopologyProvider.class.getClassLoader())) {
            providers.put(provider.name(), provider);
            settings.skip(provider.section());
        }
        settings.skip("sharding");
        String name = settings.choice(
                "topology",
                Stream.concat(Stream.of("standalone", "sentinel", "cluster", "sharded"), providers.keySet().stream())
                        .distinct()
                        .toList());
        List<HostAndPort> seeds = settings.addresses(
                "nodes", name.equals("sentinel") ? Protocol.DEFAULT_SENTINEL_PORT : Protocol.DEFAULT_PORT);
        SettingsReader sentinel = settings.section("sentinel");
        String master = sentinel.optionalText("master").orElse("");
        Login sentinelLogin = Options.readLogin(sentinel);
        Duration sentinelRefresh = sentinel.duration("refresh-interval");
        Duration clusterRefresh = settings.duration("cluster.refresh-interval");

        if (own != null) {
            return new TopologyChoice("own topology", own::create);
        }
        for (String section : List.of("sentinel", "cluster", "sharding")) {
            if (settings.isGiven(section) && !settings.isGiven("topology")) {
                settings.problem(section, "is set, but topology is not, and would be standalone");
            }
        }
        TopologyProvider provider = providers.get(name);
        if (provider != null) {
            return new TopologyChoice(name, provider.configure(settings.section(provider.section()))::create);
        }
        if (seeds.isEmpty()) {
            settings.problem("nodes", "must name a server");
        }
        String description = name + " " + seeds;
        switch (name) {
            case "sentinel" -> {
                if (master.isEmpty()) {
                    sentinel.problem("master", "must name the primary that the sentinels watch");
                }
                return new TopologyChoice(
                        description, nodes -> Sentinel.start(nodes, master, seeds, sentinelLogin, sentinelRefresh));
            }
            case "cluster" -> {
                if (settings.integer("database", 0, Integer.MAX_VALUE) != 0) {
                    settings.problem("database", "must be 0 on Redis Cluster");
                }
                return new TopologyChoice(description, nodes -> Cluster.start(nodes, seeds, clusterRefresh));
            }
            case "sharded" -> settings.problem("topology", "is sharded, which needs larder-sharding on the class path");
            default -> {
                if (seeds.size() > 1 && settings.text("topology").equalsIgnoreCase(name)) {
                    settings.problem("nodes", "names several servers, but the topology is standalone");
                }
            }
        }
        return new TopologyChoice(description, nodes -> new Standalone(nodes.create(seeds.get(0))));
    }

    @Override
    public String toString() {
        return description;
    }
}
