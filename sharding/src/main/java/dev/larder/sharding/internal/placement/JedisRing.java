package dev.larder.sharding.internal.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.ConfigUtil;
import dev.larder.sharding.RingOptions;
import dev.larder.sharding.Shard;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.MurmurHash2;
import org.jspecify.annotations.Nullable;

/**
 * The ring of {@code ShardedJedis}: a key goes to the first point at or above its hash, wrapping round.
 *
 * <p>The points lie in a sorted array, and a table indexed by a hash's top bits says where to start looking. It has
 * several buckets for each point, so the first look is usually the last.
 */
public final class JedisRing extends Placement {

    /** The releases of Jedis, which differ in how they label a named shard's points. */
    public enum Version {
        V2_9("jedis-2.9"),
        V3("jedis-3");

        private final String id;

        Version(String id) {
            this.id = id;
        }

        private String label(Shard shard, int position, int point) {
            if (shard.name() == null) {
                return "SHARD-" + position + "-NODE-" + point;
            }
            return this == V2_9 ? shard.name() + "*" + shard.weight() + point : shard.name() + "*" + point;
        }
    }

    private static final int POINTS_PER_WEIGHT = 160;
    private static final int MURMUR_SEED = 0x1234ABCD;
    private static final int MAX_BUCKET_BITS = 20;

    private final Version version;
    private final RingOptions.Hash hash;
    private final @Nullable Pattern keyTags;
    private final boolean hasTies;
    private final long[] points;
    private final int[] owners;
    private final int[] starts;
    private final int shift;

    /** Builds the ring. */
    public JedisRing(Version version, List<Shard> shards, RingOptions options) {
        super(shards);
        this.version = version;
        this.hash = options.hash();
        this.keyTags = options.keyTags();

        TreeMap<Long, Integer> ring = new TreeMap<>();
        boolean tied = false;
        for (int i = 0; i < shards.size(); i++) {
            for (int n = 0; n < POINTS_PER_WEIGHT * shards.get(i).weight(); n++) {
                Integer loser = ring.put(hash(version.label(shards.get(i), i, n).getBytes(UTF_8)), i);
                tied |= loser != null && loser != i;
            }
        }
        hasTies = tied;
        ring.putIfAbsent(Long.MAX_VALUE, ring.firstEntry().getValue()); // Stands for wrapping round.
        points = ring.keySet().stream().mapToLong(Long::longValue).toArray();
        owners = ring.values().stream().mapToInt(Integer::intValue).toArray();

        int bits = Math.min(MAX_BUCKET_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(points.length) + 3);
        shift = Long.SIZE - bits;
        starts = new int[1 << bits];
        for (int bucket = 0, point = 0; bucket < starts.length; bucket++) {
            while (bucketOf(points[point]) < bucket) {
                point++;
            }
            starts[bucket] = point;
        }
    }

    @Override
    int place(byte[] key) {
        long position = hash(key);
        int point = starts[bucketOf(position)];
        while (points[point] < position) {
            point++;
        }
        return owners[point];
    }

    @Override
    int place(String key) {
        if (keyTags == null) {
            return super.place(key);
        }
        Matcher tag = keyTags.matcher(key);
        return super.place(tag.find() && tag.group(1) != null ? tag.group(1) : key);
    }

    @Override
    public boolean treatsTextApart() {
        return keyTags != null;
    }

    /** An unnamed shard's position is its identity, so order tells only where the later of two shards won a point. */
    @Override
    boolean dependsOnOrder() {
        return hasTies;
    }

    @Override
    public String id() {
        String tags = keyTags == null ? "" : " key-tags " + ConfigUtil.quoteString(keyTags.pattern());
        return version.id + " " + hash.name().toLowerCase(Locale.ROOT) + tags;
    }

    private int bucketOf(long position) {
        return (int) ((position ^ Long.MIN_VALUE) >>> shift);
    }

    /** MD5 gives 32 unsigned bits, which are spread over the signed longs in the same order. */
    private long hash(byte[] bytes) {
        if (hash == RingOptions.Hash.MURMUR) {
            return MurmurHash2.hash64(bytes, bytes.length, MURMUR_SEED);
        }
        long first = ByteBuffer.wrap(DigestUtils.md5(bytes))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
        return (first << Integer.SIZE) ^ Long.MIN_VALUE;
    }
}
