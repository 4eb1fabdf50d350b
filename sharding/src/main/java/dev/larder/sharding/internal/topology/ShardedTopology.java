package dev.larder.sharding.internal.topology;

import dev.larder.core.spi.Node;
import dev.larder.core.spi.NodeFactory;
import dev.larder.core.spi.Topology;
import dev.larder.sharding.internal.layout.LayoutCheck;
import dev.larder.sharding.internal.layout.LayoutRecord;
import dev.larder.sharding.internal.placement.Placement;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A fixed node for each shard; a key's group is its shard. Nothing is ever routed round a dead one. */
final class ShardedTopology implements Topology {

    private final Placement placement;
    private final List<Node> nodes;

    ShardedTopology(ShardingSettings settings, NodeFactory factory) {
        placement = settings.placement();
        List<Node> unchecked = create(settings, factory, shard -> (line, deadline) -> {});
        if (settings.layoutCheck()) {
            LayoutCheck check = new LayoutCheck(placement, unchecked, settings.maxMisplacedPercent());
            nodes = create(settings, factory, shard -> (line, deadline) -> check.verify(shard, line, deadline));
        } else {
            nodes = unchecked;
        }
    }

    private static List<Node> create(
            ShardingSettings settings, NodeFactory factory, IntFunction<NodeFactory.Check> checks) {
        return IntStream.range(0, settings.endpoints().size())
                .mapToObj(shard -> {
                    ShardingSettings.Endpoint at = settings.endpoints().get(shard);
                    return factory.create(at.name(), at.address(), at.login(), checks.apply(shard));
                })
                .toList();
    }

    @Override
    public int groupOf(byte[] key) {
        return placement.shardOf(key);
    }

    @Override
    public int groupOf(String key) {
        return placement.shardOf(key);
    }

    @Override
    public Node nodeOf(int group) {
        return nodes.get(group);
    }

    @Override
    public List<Node> nodes() {
        return nodes;
    }

    @Override
    public String recordKey() {
        return LayoutRecord.KEY;
    }
}
