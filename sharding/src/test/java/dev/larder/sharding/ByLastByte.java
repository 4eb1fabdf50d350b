package dev.larder.sharding;

import java.util.List;

/** A user's own strategy. */
public final class ByLastByte implements ShardingStrategy {
    private final int shards;

    public ByLastByte(List<Shard> shards) {
        this.shards = shards.size();
    }

    @Override
    public int shardOf(byte[] key) {
        return key.length == 0 ? 0 : Byte.toUnsignedInt(key[key.length - 1]) % shards;
    }
}
