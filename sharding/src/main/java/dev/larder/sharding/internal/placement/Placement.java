package dev.larder.sharding.internal.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.typesafe.config.ConfigUtil;
import dev.larder.core.spi.Names;
import dev.larder.sharding.Shard;
import dev.larder.sharding.ShardingStrategy;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What every strategy shares: Larder's own keys go by their tag, and the layout can be put in words. Immutable. */
public abstract class Placement implements ShardingStrategy {

    private static final String OWN_TEXT = Names.RESERVED_PREFIX + "{";
    private static final byte[] OWN = OWN_TEXT.getBytes(UTF_8);

    private final List<Shard> shards;

    Placement(List<Shard> shards) {
        this.shards = List.copyOf(shards);
        if (shards.stream().allMatch(shard -> shard.weight() == 0)) {
            throw new IllegalArgumentException("at least one shard with a weight above 0 is needed");
        }
        Set<String> names = new HashSet<>();
        for (Shard shard : shards) {
            if (shard.name() != null && !names.add(shard.name())) {
                throw new IllegalArgumentException("two shards are named \"" + shard.name() + "\"");
            }
        }
    }

    abstract int place(byte[] key);

    int place(String key) {
        return place(key.getBytes(UTF_8));
    }

    /** Returns whether the same shards in another order could place a key differently. */
    abstract boolean dependsOnOrder();

    @Override
    public final int shardOf(byte[] key) {
        int end = endOfOwnTag(key);
        return place(end < 0 ? key : Arrays.copyOfRange(key, OWN.length, end));
    }

    @Override
    public final int shardOf(String key) {
        return key.startsWith(OWN_TEXT) && key.indexOf('}') > OWN.length ? shardOf(key.getBytes(UTF_8)) : place(key);
    }

    /** Returns whether a key can have one place as a {@code String} and another as bytes. */
    public boolean treatsTextApart() {
        return false;
    }

    /** Returns where a stored key belongs if it was written as a {@code String}, which the server cannot tell. */
    public final int shardOfText(byte[] key) {
        String text = new String(key, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), key) ? shardOf(text) : shardOf(key);
    }

    /** Returns what the layout calls a shard: its quoted name, or {@code #} and its position. */
    public String identity(int shard) {
        String name = shards.get(shard).name();
        return name == null ? position(shard) : ConfigUtil.quoteString(name);
    }

    /** Returns one line that differs whenever the placement does, such as {@code slots "a"=1 "b"=2}. It is stored. */
    public final String layout() {
        Stream<String> members = IntStream.range(0, shards.size())
                .mapToObj(shard -> identity(shard) + "=" + shards.get(shard).weight());
        return id() + " " + (dependsOnOrder() ? members : members.sorted()).collect(joining(" "));
    }

    @Override
    public final String toString() {
        return layout();
    }

    static String position(int shard) {
        return "#" + shard;
    }

    private static int endOfOwnTag(byte[] key) {
        if (key.length <= OWN.length
                || key[OWN.length - 1] != '{'
                || !Arrays.equals(key, 0, OWN.length, OWN, 0, OWN.length)) {
            return -1;
        }
        for (int i = OWN.length; i < key.length; i++) {
            if (key[i] == '}') {
                return i > OWN.length ? i : -1;
            }
        }
        return -1;
    }
}
