package dev.larder.sharding;

import static dev.larder.sharding.Shards.ALL;
import static dev.larder.sharding.Shards.first;
import static dev.larder.sharding.Shards.keys;
import static dev.larder.sharding.Shards.layout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigUtil;
import dev.larder.core.Redis;
import dev.larder.core.RedisPipeline;
import dev.larder.core.RedisSettings;
import dev.larder.core.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import redis.clients.jedis.Response;

@ExtendWith(Shards.class)
class OldJedisTest {

    private static final List<String> TEXT = Stream.concat(
                    keys(60).stream().flatMap(key -> Stream.of(key, "cart:{" + key + "}:x", "商品:" + key)),
                    Stream.of("", "{}x{y}", "a{b}{c}", "x{", "{line\nbreak}", "🛒"))
            .toList();
    private static final List<byte[]> BYTES = IntStream.range(0, 60)
            .boxed()
            .flatMap(i -> Stream.of(("bytes:{" + i + "}").getBytes(UTF_8), new byte[] {-1, 0, i.byteValue(), -64}))
            .toList();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2.9.0  | jedis-2.9 | -,-,-    | 1,1,1 | murmur |
            2.9.0  | jedis-2.9 | s0,s1,s2 | 1,1,1 | murmur |
            2.9.0  | jedis-2.9 | s0,s1,s2 | 1,2,3 | murmur | \\{(.+?)\\}
            2.9.0  | jedis-2.9 | -,s1,-   | 12,0,5| md5    | \\{(.+?)\\}
            3.10.0 | jedis-3   | -,-,-    | 3,1,2 | murmur |
            3.10.0 | jedis-3   | s0,s1,s2 | 1,1,1 | md5    |
            3.10.0 | jedis-3   | s0,s1,s2 | 1,2,3 | murmur | \\{(.+?)\\}
            3.10.0 | jedis-3   | s0,-,s2  | 1,1,1 | murmur | :(\\d+)
            """)
    void whatShardedJedisWroteIsReadBack(
            String version, String strategy, String names, String weights, String hash, String tags) throws Exception {
        List<Shard> shards = PlacementTest.shards(names, weights);
        store(version, shards, hash, tags == null ? null : Pattern.compile(tags));
        String options = "strategy = " + strategy + ", hash = " + hash
                + (tags == null ? "" : ", key-tags = true, key-tag-pattern = " + ConfigUtil.quoteString(tags));

        assertAllAreFound(settings(options, shards));
    }

    @Test
    void oldDataMovesToSlotsWhetherItsKeysWereTextOrBytes() throws Exception {
        List<Shard> shards = PlacementTest.shards("-,-,-", "1,1,1");
        store("2.9.0", shards, "murmur", RingOptions.BRACES);

        RebalancePlan plan = Rebalancer.between(settings("strategy = jedis-2.9, key-tags = true", shards), first(4))
                .apply();

        assertThat(plan.misplaced()).isZero();
        assertAllAreFound(first(4));
    }

    @Test
    void aRingWithKeyTagsGrowsOnlyWhenToldHowKeysArePassed() throws Exception {
        store("3.10.0", PlacementTest.shards("a,b,c", "1,1,1"), "murmur", RingOptions.BRACES);
        String options = "strategy = jedis-3, key-tags = true";
        Rebalancer rebalancer = Rebalancer.between(first(3, options), first(4, options));
        Rebalancer informed = rebalancer.withByteKeys(key -> key.startsWith("bytes:"));

        assertThatThrownBy(rebalancer::apply).hasMessageContaining("which keys the application passes as byte[]");
        assertThatThrownBy(rebalancer.withByteKeys(key -> false)::apply).hasMessageContaining("\"bytes:{");
        assertThatThrownBy(() -> informed.apply(RebalanceFaultTest::stopOnceKeysHaveMoved))
                .isInstanceOf(RebalanceFaultTest.Stopped.class);
        informed.apply();

        assertAllAreFound(first(4, options));
    }

    @Test
    void everyWayOfNamingATaggedTextKeyFindsIt() throws Exception {
        store("3.10.0", PlacementTest.shards("a,b,c", "1,1,1"), "murmur", RingOptions.BRACES);
        List<String> carts =
                TEXT.stream().filter(key -> key.startsWith("cart:")).toList();
        Script<String> get = Script.of("return redis.call('GET', KEYS[1])", Script.STRING);

        try (Redis redis = Redis.connect(first(3, "strategy = jedis-3, key-tags = true"));
                RedisPipeline pipeline = redis.pipelined()) {
            for (String key : carts) {
                Response<String> piped = pipeline.get(key);
                pipeline.sync();
                List<Response<String>> queued = new ArrayList<>();
                redis.transaction(key, tx -> queued.add(tx.get(key)));

                assertThat(piped.get()).as("pipeline").isEqualTo(key);
                assertThat(queued.get(0).get()).as("transaction").isEqualTo(key);
                assertThat(redis.run(get, List.of(key), List.of())).as("script").isEqualTo(key);
                assertThat(redis.<String>withConnection(key, jedis -> jedis.get(key)))
                        .as("connection")
                        .isEqualTo(key);
            }
            assertThat(redis.deleteByPrefix("cart:")).isEqualTo(carts.size());
            assertThat(redis.deleteByPrefix("bytes:")).isEqualTo(BYTES.size() / 2);
        }
    }

    @Test
    void theWrongVersionsRingIsNotAdopted() throws Exception {
        store("2.9.0", PlacementTest.shards("a,b,c", "1,1,1"), "murmur", null);

        assertThatThrownBy(() -> Redis.connect(first(3, "strategy = jedis-3")))
                .isInstanceOf(LayoutException.class)
                .hasMessageContaining("misplaced");
        assertAllAreFound(first(3, "strategy = jedis-2.9"));
    }

    private static void store(String version, List<Shard> shards, String hash, Pattern tags) throws Exception {
        try (OldShardedJedis old = new OldShardedJedis(version, shards, ALL, hash, tags)) {
            for (Object key : Stream.concat(TEXT.stream(), BYTES.stream()).toList()) {
                old.store(key);
            }
        }
    }

    private static RedisSettings settings(String options, List<Shard> shards) {
        return layout(
                options,
                IntStream.range(0, shards.size())
                        .mapToObj(i -> "{ %s address = \"%s\", weight = %d }"
                                .formatted(
                                        shards.get(i).name() == null
                                                ? ""
                                                : "name = " + shards.get(i).name() + ",",
                                        ALL.get(i).address(),
                                        shards.get(i).weight()))
                        .toArray(String[]::new));
    }

    private static void assertAllAreFound(RedisSettings settings) {
        try (Redis redis = Redis.connect(settings)) {
            assertThat(TEXT).allSatisfy(key -> assertThat(redis.get(key)).isEqualTo(key));
            assertThat(BYTES).allSatisfy(key -> assertThat(redis.get(key)).isEqualTo(key));
            assertThat(redis.mget(TEXT.toArray(String[]::new))).isEqualTo(TEXT);
            assertThat(redis.mget(BYTES.toArray(byte[][]::new))).containsExactlyElementsOf(BYTES);
            assertThat(redis.dbSize()).isEqualTo(TEXT.size() + BYTES.size());
        }
    }
}
