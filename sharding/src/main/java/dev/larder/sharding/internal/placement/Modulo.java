package dev.larder.sharding.internal.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.sharding.Shard;
import java.util.List;
import java.util.stream.IntStream;

/** {@code String.hashCode} modulo the number of shards, where a shard counts as many times as its weight. */
public final class Modulo extends Placement {

    private final int[] owners;

    /** Lays the shards out in list order. */
    public Modulo(List<Shard> shards) {
        super(shards);
        owners = IntStream.range(0, shards.size())
                .flatMap(i -> IntStream.generate(() -> i).limit(shards.get(i).weight()))
                .toArray();
    }

    @Override
    int place(byte[] key) {
        return place(new String(key, UTF_8));
    }

    @Override
    int place(String key) {
        return owners[(key.hashCode() & Integer.MAX_VALUE) % owners.length];
    }

    @Override
    boolean dependsOnOrder() {
        return true;
    }

    /** Names place nothing here, so they stay out of the layout and are free to change. */
    @Override
    public String identity(int shard) {
        return position(shard);
    }

    @Override
    public String id() {
        return "modulo";
    }
}
