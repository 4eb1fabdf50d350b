package dev.larder.verification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.core.Redis;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.args.BitOP;
import redis.clients.jedis.args.ListDirection;
import redis.clients.jedis.args.ListPosition;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.params.GetExParams;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.params.SortingParams;
import redis.clients.jedis.params.XReadGroupParams;
import redis.clients.jedis.params.XReadParams;
import redis.clients.jedis.params.ZAddParams;
import redis.clients.jedis.params.ZParams;
import redis.clients.jedis.params.ZRangeParams;

/** A wide sample of commands, errors included, through Larder and through a default Jedis client. */
class SameAnswersAsJedisTest {

    private static final List<Function<UnifiedJedis, Object>> COMMANDS = List.of(
            r -> r.set("s", "hello"),
            r -> r.set("s", "x", SetParams.setParams().nx()),
            r -> r.get("s"),
            r -> r.get("absent"),
            r -> r.append("s", " wörld"),
            r -> r.strlen("s"),
            r -> r.getrange("s", 1, 4),
            r -> r.setrange("s", 0, "J"),
            r -> r.setGet("s", "next"),
            r -> r.getEx("s", GetExParams.getExParams().persist()),
            r -> r.set("{t}n", "10"),
            r -> r.incr("{t}n"),
            r -> r.incrBy("{t}n", 5),
            r -> r.decr("{t}n"),
            r -> r.decrBy("{t}n", 2),
            r -> r.incrByFloat("{t}n", 0.5),
            r -> r.incr("s"),
            r -> r.mset("m1", "a", "m2", "b", "m3", "c"),
            r -> r.msetnx("{t}x", "1", "{t}y", "2"),
            r -> r.mget("m3", "absent", "m1", "m2"),
            r -> r.getDel("m1"),
            r -> r.set(bytes("b"), new byte[] {0, -1, 13, 10}),
            r -> r.get(bytes("b")),
            r -> r.setbit("{t}bits", 7, true),
            r -> r.getbit("{t}bits", 7),
            r -> r.bitcount("{t}bits"),
            r -> r.bitpos("{t}bits", true),
            r -> r.bitop(BitOP.OR, "{t}or", "{t}bits", "{t}x"),
            r -> r.bitfield("{t}bits", "GET", "u8", "0"),
            r -> r.exists("s"),
            r -> r.exists("s", "m2", "absent"),
            r -> r.type("s"),
            r -> r.expire("s", 1000),
            r -> r.persist("s"),
            r -> r.ttl("s"),
            r -> r.pttl("absent"),
            r -> r.pexpireAt("m3", 1),
            r -> r.rename("{t}x", "{t}x2"),
            r -> r.renamenx("{t}x2", "{t}y"),
            r -> r.copy("{t}y", "{t}y2", false),
            r -> r.touch("s", "m2"),
            r -> r.objectEncoding("{t}y"),
            r -> r.dump("{t}y"),
            r -> r.unlink("m2", "absent"),
            r -> r.del("{t}y2", "b"),
            r -> r.rpush("{t}l", "c", "a", "b", "a"),
            r -> r.lpush("{t}l", "z"),
            r -> r.lpushx("absent", "z"),
            r -> r.rpushx("{t}l", "y"),
            r -> r.llen("{t}l"),
            r -> r.lrange("{t}l", 0, -1),
            r -> r.lindex("{t}l", 2),
            r -> r.lpos("{t}l", "a"),
            r -> r.linsert("{t}l", ListPosition.BEFORE, "b", "new"),
            r -> r.lset("{t}l", 0, "first"),
            r -> r.lset("{t}l", 99, "beyond"),
            r -> r.lrem("{t}l", 1, "a"),
            r -> r.sort("{t}l", new SortingParams().alpha()),
            r -> r.sort("{t}l", new SortingParams().alpha(), "{t}sorted"),
            r -> r.lmove("{t}l", "{t}l2", ListDirection.LEFT, ListDirection.RIGHT),
            r -> r.blmove("{t}l", "{t}l2", ListDirection.LEFT, ListDirection.RIGHT, 1),
            r -> r.blpop(1, "{t}none", "{t}l2"),
            r -> r.brpop(0.01, "{t}none"),
            r -> r.ltrim("{t}l", 0, 2),
            r -> r.lpop("{t}l", 2),
            r -> r.rpop("{t}l"),
            r -> r.sadd("{t}s1", "1", "2", "3"),
            r -> r.sadd("{t}s2", "2", "3", "4"),
            r -> r.smembers("{t}s1"),
            r -> r.scard("{t}s1"),
            r -> r.sismember("{t}s1", "2"),
            r -> r.smismember("{t}s1", "1", "9"),
            r -> r.sinter("{t}s1", "{t}s2"),
            r -> r.sunion("{t}s1", "{t}s2"),
            r -> r.sdiff("{t}s1", "{t}s2"),
            r -> r.sinterstore("{t}s3", "{t}s1", "{t}s2"),
            r -> r.sunionstore("{t}s3", "{t}s1", "{t}s2"),
            r -> r.sdiffstore("{t}s3", "{t}s1", "{t}s2"),
            r -> r.srandmember("{t}s3"),
            r -> r.spop("{t}s3"),
            r -> r.smove("{t}s1", "{t}s2", "1"),
            r -> r.srem("{t}s2", "4"),
            r -> r.sscan("{t}s2", "0").getResult(),
            r -> r.hset("h", Map.of("id", "7", "name", "商品")),
            r -> r.hset("h", "price", "10"),
            r -> r.hsetnx("h", "id", "8"),
            r -> r.hget("h", "name"),
            r -> r.hmget("h", "id", "absent"),
            r -> r.hgetAll("h"),
            r -> r.hkeys("h"),
            r -> r.hvals("h"),
            r -> r.hlen("h"),
            r -> r.hstrlen("h", "name"),
            r -> r.hexists("h", "id"),
            r -> r.hincrBy("h", "price", 5),
            r -> r.hincrByFloat("h", "price", 0.25),
            r -> r.hscan("h", "0").getResult(),
            r -> r.hdel("h", "id", "absent"),
            r -> r.hget("s", "wrong type"),
            r -> r.zadd("{t}z1", Map.of("a", 1.0, "b", 2.5, "c", Double.POSITIVE_INFINITY)),
            r -> r.zadd("{t}z2", 7, "b", ZAddParams.zAddParams().nx()),
            r -> r.zincrby("{t}z1", 0.1, "a"),
            r -> r.zscore("{t}z1", "c"),
            r -> r.zmscore("{t}z1", "a", "absent"),
            r -> r.zrank("{t}z1", "b"),
            r -> r.zrevrank("{t}z1", "absent"),
            r -> r.zcard("{t}z1"),
            r -> r.zcount("{t}z1", 1, 3),
            r -> r.zlexcount("{t}z2", "-", "+"),
            r -> r.zrange("{t}z1", 0, -1),
            r -> r.zrangeWithScores("{t}z1", 0, -1),
            r -> r.zrange("{t}z1", ZRangeParams.zrangeByScoreParams(1, 3)),
            r -> r.zrangestore("{t}z3", "{t}z1", ZRangeParams.zrangeParams(0, 1)),
            r -> r.zunionWithScores(new ZParams(), "{t}z1", "{t}z2"),
            r -> r.zinter(new ZParams(), "{t}z1", "{t}z2"),
            r -> r.zdiff("{t}z1", "{t}z2"),
            r -> r.zunionstore("{t}z3", "{t}z1", "{t}z2"),
            r -> r.zinterstore("{t}z3", "{t}z1", "{t}z2"),
            r -> r.zscan("{t}z1", "0").getResult(),
            r -> r.zpopmin("{t}z1"),
            r -> r.bzpopmax(1, "{t}z1"),
            r -> r.zremrangeByScore("{t}z3", 0, 100),
            r -> r.zrem("{t}z1", "b"),
            r -> r.pfadd("{t}p1", "a", "b"),
            r -> r.pfmerge("{t}p2", "{t}p1"),
            r -> r.pfcount("{t}p1", "{t}p2"),
            r -> r.geoadd("g", 13.36, 38.11, "palermo"),
            r -> r.geoadd("g", 15.08, 37.5, "catania"),
            r -> r.geodist("g", "palermo", "catania"),
            r -> r.geohash("g", "palermo"),
            r -> r.geopos("g", "catania"),
            r -> r.xadd("{t}st", new StreamEntryID(1, 1), Map.of("sku", "phone")),
            r -> r.xadd("{t}st", new StreamEntryID(2, 1), Map.of("sku", "lamp")),
            r -> r.xlen("{t}st"),
            r -> r.xrange("{t}st", "-", "+"),
            r -> r.xrevrange("{t}st", "+", "-", 1),
            r -> r.xread(XReadParams.xReadParams(), Map.of("{t}st", new StreamEntryID())),
            r -> r.xgroupCreate("{t}st", "g", new StreamEntryID(), false),
            r -> r.xreadGroup(
                    "g",
                    "c",
                    XReadGroupParams.xReadGroupParams(),
                    Map.of("{t}st", StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY)),
            r -> r.xpending("{t}st", "g").getTotal(),
            r -> r.xinfoGroups("{t}st").get(0).getPending(),
            r -> r.xack("{t}st", "g", new StreamEntryID(1, 1)),
            r -> r.xdel("{t}st", new StreamEntryID(1, 1)),
            r -> r.xtrim("{t}st", 0, false),
            r -> r.eval("return {KEYS[1], ARGV[1], 3}", List.of("s"), List.of("x")),
            r -> r.evalsha("0".repeat(40), List.of("s"), List.of()),
            r -> r.scriptLoad("return 2"),
            r -> r.echo("echo"),
            r -> r.publish("nobody", "listens"),
            r -> r.keys("{t}*"),
            r -> r.dbSize(),
            r -> r.ping());

    private static List<String> jedisAnswers;

    @BeforeAll
    static void askJedis() {
        try (RedisServer server = RedisServer.start();
                RedisClient jedis = RedisClient.create(server.address())) {
            jedisAnswers = answersOf(jedis);
        }
        assertThat(jedisAnswers).hasSizeGreaterThan(100);
        assertThat(jedisAnswers)
                .filteredOn(answer -> answer.contains("Exception"))
                .hasSize(4);
    }

    @ParameterizedTest
    @EnumSource
    void answersAreEqual(Kind kind) {
        try (Redis redis = Clients.connect(RedisExtension.deployment(kind))) {
            assertThat(answersOf(redis)).containsExactlyElementsOf(jedisAnswers);
        }
    }

    private static List<String> answersOf(UnifiedJedis client) {
        List<String> answers = new ArrayList<>();
        for (Function<UnifiedJedis, Object> command : COMMANDS) {
            Object answer;
            try {
                answer = command.apply(client);
            } catch (JedisDataException error) {
                answer = error;
            }
            Object comparable = answer instanceof Set<?> set ? new TreeSet<Object>(set) : answer;
            answers.add(answers.size() + ": " + Arrays.deepToString(new Object[] {comparable}));
        }
        return answers;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
