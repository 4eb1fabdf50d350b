package dev.larder.sharding.internal.topology;

import dev.larder.core.spi.SettingsReader;
import dev.larder.core.spi.Topology;
import dev.larder.core.spi.TopologyProvider;

/** Adds {@code topology = sharded}. */
public final class ShardedTopologyProvider implements TopologyProvider {

    @Override
    public String name() {
        return ShardingSettings.TOPOLOGY;
    }

    @Override
    public String section() {
        return ShardingSettings.SECTION;
    }

    @Override
    public Topology.Factory configure(SettingsReader section) {
        ShardingSettings settings = ShardingSettings.read(section);
        return nodes -> new ShardedTopology(settings, nodes);
    }
}
