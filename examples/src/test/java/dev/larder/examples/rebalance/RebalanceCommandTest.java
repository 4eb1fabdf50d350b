package dev.larder.examples.rebalance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.core.ConfigFiles;
import dev.larder.core.Redis;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

class RebalanceCommandTest {

    private final List<RedisServer> servers =
            RedisExtension.deployment(Deployment.Kind.SHARDED).primaries();
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path folder;

    @Test
    void plansThenAppliesWithABarAndEachShardsShare() throws IOException {
        Path two = layout(2, "strategy = modulo");
        Path three = layout(3, "strategy = modulo");
        fill(two, "key:");

        assertThat(run("plan", two, three)).isZero();
        assertThat(out.toString())
                .containsPattern("s2 +0 +0\\.0% +200 +33\\.3%")
                .contains("of 600 keys would move");
        assertThat(servers.get(2).<Long>call(Jedis::dbSize)).isZero();

        assertThat(run("apply", two, three)).isZero();
        assertThat(out.toString()).contains("\r[#########################] 100%", "s0 -> s2: ", "Done.");
        assertAllAreFound(three, "key:");
    }

    @Test
    void aConnectedClientStopsItUnlessIgnored() throws IOException {
        Path two = layout(2, "");
        Path three = layout(3, "");
        try (Jedis agent = servers.get(0).client()) {
            agent.clientSetname("agent");

            assertThat(run("apply", two, three)).isOne();
            assertThat(err.toString()).contains("Stop the application").doesNotContain("\tat ");
            assertThat(run("apply", two, three, "--ignore-client", "agent")).isZero();
        }
    }

    @Test
    void aPlanWithAConflictFailsAndListsIt() throws IOException {
        servers.get(0).call(jedis -> jedis.set("price", "1"));
        servers.get(1).call(jedis -> jedis.set("price", "2"));

        assertThat(run("plan", layout(2, ""), layout(3, ""), "--list-strays")).isOne();
        assertThat(out.toString()).contains("\"price\" on s", "1 misplaced, 1 in conflict");
        assertThat(err.toString()).contains("different values");
    }

    @Test
    void keyTagsNeedToKnowHowKeysArePassed() throws IOException {
        Path two = layout(2, "strategy = jedis-3, key-tags = true");
        Path three = layout(3, "strategy = jedis-3, key-tags = true");
        fill(two, "{cart}:");

        assertThat(run("apply", two, three)).isOne();
        assertThat(run("apply", two, three, "--byte-keys", "{cart}")).isOne();
        assertThat(run("apply", two, three, "--text-keys")).isZero();
        assertAllAreFound(three, "{cart}:");
    }

    @Test
    void badUsageAndAMissingFileAreExplained() throws IOException {
        assertThat(run()).isEqualTo(2);
        assertThat(run("plan", folder.resolve("absent.conf"), layout(2, ""))).isOne();
        assertThat(err.toString()).contains("Usage: rebalance", "absent.conf");
    }

    private int run(Object... args) {
        return RebalanceCommand.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    }

    private Path layout(int shards, String options) throws IOException {
        String list = IntStream.range(0, shards)
                .mapToObj(i ->
                        "{ name = s" + i + ", address = \"" + servers.get(i).address() + "\" }")
                .collect(joining(","));
        return Files.writeString(
                folder.resolve(shards + ".conf"),
                "larder.redis { topology = sharded, sharding { shards = [" + list + "]\n" + options + " } }");
    }

    private static Redis connect(Path file) {
        return Redis.connect(ConfigFiles.load(file).getConfig("larder.redis"));
    }

    private static void fill(Path file, String prefix) {
        try (Redis redis = connect(file)) {
            IntStream.range(0, 600).forEach(i -> redis.set(prefix + i, "v" + i));
        }
    }

    private static void assertAllAreFound(Path file, String prefix) {
        try (Redis redis = connect(file)) {
            assertThat(IntStream.range(0, 600)).allMatch(i -> ("v" + i).equals(redis.get(prefix + i)));
        }
    }
}
