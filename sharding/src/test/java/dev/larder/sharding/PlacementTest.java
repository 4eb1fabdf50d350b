package dev.larder.sharding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.larder.sharding.internal.placement.UserPlacement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.util.JedisClusterCRC16;

class PlacementTest {

    private static final int MILLION = 1_000_000;
    private static final int SLOTS = 16_384;

    /** How many of a million keys fall in each slot, and one of them. */
    private static final int[] KEYS_IN_SLOT = new int[SLOTS];

    private static final String[] KEY_IN_SLOT = new String[SLOTS];

    static {
        for (int i = 0; i < MILLION; i++) {
            int slot = JedisClusterCRC16.getSlot("key:" + i);
            KEYS_IN_SLOT[slot]++;
            KEY_IN_SLOT[slot] = "key:" + i;
        }
    }

    static List<Shard> shards(String names, String weights) {
        String[] name = names.split(",", -1);
        String[] weight = weights.split(",", -1);
        return IntStream.range(0, name.length)
                .mapToObj(i -> new Shard(name[i].equals("-") ? null : name[i], Integer.parseInt(weight[i])))
                .toList();
    }

    static Stream<ShardingStrategy> everyStrategy() {
        List<Shard> shards = shards("a,b,c", "1,1,1");
        return Stream.of(
                ShardingStrategy.slots(shards),
                ShardingStrategy.modulo(shards),
                ShardingStrategy.jedis29(shards, RingOptions.DEFAULT),
                ShardingStrategy.jedis3(shards, new RingOptions(RingOptions.Hash.MD5, RingOptions.BRACES)),
                new UserPlacement(ByLastByte.class.getName(), shards));
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/placement-vectors.tsv", delimiter = '\t')
    void keysGoWhereTheyAlwaysHave(String name, String names, String weights, String hash, boolean tags, String digits)
            throws IOException {
        String keys = Files.readAllLines(Path.of("src/test/resources/placement-vectors.tsv"))
                .get(1);
        RingOptions options = new RingOptions(
                hash.equals("md5") ? RingOptions.Hash.MD5 : RingOptions.Hash.MURMUR, tags ? RingOptions.BRACES : null);
        ShardingStrategy strategy = switch (name) {
            case "jedis-2.9" -> ShardingStrategy.jedis29(shards(names, weights), options);
            case "jedis-3" -> ShardingStrategy.jedis3(shards(names, weights), options);
            default -> ShardingStrategy.slots(shards(names, weights));
        };

        assertThat(Stream.of(keys.split(" "))
                        .skip(1)
                        .map(key -> Integer.toString(strategy.shardOf(key)))
                        .collect(joining()))
                .isEqualTo(digits);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,b,c                       | 1,1,1   | 088357d823037888fe51ea0f73afe9318ac99019be6743b8ae2c4831a1866371
            a,b,c,d                     | 1,1,1,1 | 76e35fd0900eddfaf7ac078dc0818363b85625cfd1c8a713c2e50534857402c6
            s0,s1,s2                    | 1,2,3   | e1bd4b89e633936c7efa2ca764b50e2071c7fb37fb13c2abf9850303b65d0c99
            redis-eu-west-1,магазин,x y | 5,1,0   | d41f91840f1dcb2f3d6e656c57fb0a490a3e4fedcf8655ffae44550d1c7562cd
            """)
    void everySlotKeepsItsOwner(String names, String weights, String digest) {
        ShardingStrategy slots = ShardingStrategy.slots(shards(names, weights));
        byte[] owners = new byte[SLOTS];
        for (int slot = 0; slot < SLOTS; slot++) {
            owners[slot] = (byte) slots.shardOf(KEY_IN_SLOT[slot]);
        }

        assertThat(DigestUtils.sha256Hex(owners)).isEqualTo(digest);
    }

    @Test
    void theFullestOfTenShardsIsWithinFivePercentOfTheMean() {
        double slots = IntStream.range(0, 100)
                .mapToObj(set -> named(10, i -> (set % 2 == 0 ? "s" : "shop-redis-") + set + "-" + i))
                .mapToDouble(shards -> excessOfFullest(loadsOfSlots(shards)))
                .average()
                .orElseThrow();
        ShardingStrategy ring = ShardingStrategy.jedis3(Collections.nCopies(10, Shard.unnamed()), RingOptions.DEFAULT);
        long[] ringLoads = new long[10];
        IntStream.range(0, MILLION).forEach(i -> ringLoads[ring.shardOf("key:" + i)]++);

        System.out.printf("Fullest of 10: slots +%.2f%%, unnamed ring +%.2f%%%n", slots, excessOfFullest(ringLoads));
        assertThat(slots).isLessThan(5).isLessThan(excessOfFullest(ringLoads));
    }

    @Test
    void aFourthShardTakesAQuarterOfTheKeysAndNothingElseMoves() {
        List<Shard> three = shards("a,b,c", "1,1,1");
        List<Shard> four = shards("a,b,c,d", "1,1,1,1");
        long[] slots = arrivals(ShardingStrategy.slots(three), ShardingStrategy.slots(four));
        long[] modulo = arrivals(ShardingStrategy.modulo(three), ShardingStrategy.modulo(four));
        long[] ring = arrivals(
                ShardingStrategy.jedis3(Collections.nCopies(3, Shard.unnamed()), RingOptions.DEFAULT),
                ShardingStrategy.jedis3(Collections.nCopies(4, Shard.unnamed()), RingOptions.DEFAULT));

        System.out.printf(
                "Arrivals, 3 to 4: slots %s, modulo %s, unnamed ring %s%n",
                Arrays.toString(slots), Arrays.toString(modulo), Arrays.toString(ring));
        assertThat(slots).startsWith(0, 0, 0);
        assertThat(slots[3]).isCloseTo(250_000, within(15_000L));
        assertThat(Arrays.stream(modulo).sum()).isCloseTo(750_000, within(15_000L));
    }

    @Test
    void sharesFollowWeights() {
        long[] loads = loadsOfSlots(shards("a,b,c,d", "1,3,0,6"));

        assertThat(loads[0]).isCloseTo(100_000, within(10_000L));
        assertThat(loads[1]).isCloseTo(300_000, within(10_000L));
        assertThat(loads[2]).isZero();
    }

    @Test
    void moduloIsTheHashCodeInListOrderWithShardsRepeatedByWeight() {
        ShardingStrategy even = ShardingStrategy.modulo(shards("-,-,-", "1,1,1"));
        ShardingStrategy weighted = ShardingStrategy.modulo(shards("-,-,-", "2,0,1"));

        assertThat(List.of("", "a", "b", "c", "商品:华为", "polygenelubricants", "a long key with a negative hash"))
                .allSatisfy(key -> {
                    int expected = (key.hashCode() & Integer.MAX_VALUE) % 3;
                    assertThat(even.shardOf(key)).isEqualTo(expected);
                    assertThat(even.shardOf(key.getBytes(UTF_8))).isEqualTo(expected);
                    assertThat(weighted.shardOf(key)).isEqualTo(expected == 2 ? 2 : 0);
                });
    }

    @ParameterizedTest
    @MethodSource("everyStrategy")
    void lardersOwnKeysGoByTheirTag(ShardingStrategy strategy) {
        for (String name : Stream.concat(
                        Stream.of("распродажа"), IntStream.range(0, 30).mapToObj(i -> "sale" + i))
                .toList()) {
            assertThat(List.of("larder:{" + name + "}:", "larder:{" + name + "}:stock", "larder:{" + name + "}:{x}"))
                    .allMatch(key -> strategy.shardOf(key) == strategy.shardOf(name))
                    .allMatch(key -> strategy.shardOf(key.getBytes(UTF_8)) == strategy.shardOf(name));
        }
    }

    @Test
    void keysThatOnlyResembleLardersAreLeftToTheStrategy() {
        ShardingStrategy modulo = ShardingStrategy.modulo(Collections.nCopies(101, Shard.unnamed()));

        assertThat(List.of("larder:{}:x", "larder:{x", "larder:{", "larder:x{y}", "Larder:{x}:y", "larder:{}{x}"))
                .allMatch(key -> modulo.shardOf(key) == (key.hashCode() & Integer.MAX_VALUE) % 101)
                .allMatch(key -> modulo.shardOf(key.getBytes(UTF_8)) == modulo.shardOf(key));
    }

    @Test
    void aUsersStrategyMayNotChooseAShardThatIsNotThere() {
        ShardingStrategy strategy = new UserPlacement(OffByOne.class.getName(), shards("a,b", "1,1"));

        assertThatThrownBy(() -> strategy.shardOf("key")).hasMessageContaining("OffByOne chose shard 2");
    }

    public record OffByOne(List<Shard> shards) implements ShardingStrategy {
        @Override
        public int shardOf(byte[] key) {
            return shards.size();
        }
    }

    private static List<Shard> named(int count, IntFunction<String> name) {
        return IntStream.range(0, count).mapToObj(name).map(Shard::named).toList();
    }

    private static long[] loadsOfSlots(List<Shard> shards) {
        ShardingStrategy slots = ShardingStrategy.slots(shards);
        long[] loads = new long[shards.size()];
        for (int slot = 0; slot < SLOTS; slot++) {
            loads[slots.shardOf(KEY_IN_SLOT[slot])] += KEYS_IN_SLOT[slot];
        }
        return loads;
    }

    private static double excessOfFullest(long[] loads) {
        return 100.0 * Arrays.stream(loads).max().orElseThrow() * loads.length / MILLION - 100;
    }

    private static long[] arrivals(ShardingStrategy before, ShardingStrategy after) {
        long[] arrivals = new long[4];
        for (int i = 0; i < MILLION; i++) {
            String key = "key:" + i;
            if (before.shardOf(key) != after.shardOf(key)) {
                arrivals[after.shardOf(key)]++;
            }
        }
        return arrivals;
    }
}
