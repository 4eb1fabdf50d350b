package dev.larder.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.testkit.Deployment.Kind;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisMovedDataException;

/** These tests mostly wait for elections, each among its own servers, so they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
class DeploymentTest {
    /** In the first third of a cluster's slots. */
    private static final String KEY = "b";

    @ParameterizedTest
    @EnumSource
    void replicaTakesOverAndTheOldPrimaryRejoins(Kind kind) throws IOException {
        try (Deployment deployment =
                Deployment.builder(kind).replicas(1).password("da ta").proxied().start()) {
            RedisServer first = deployment.primaries().get(0);
            RedisServer second = deployment.replicaOf(first);
            writeReplicated(first, "1");
            assertThat(addressGivenToClients(deployment))
                    .isEqualTo(deployment.proxyOf(first).address());

            first.kill();
            assertThat(deployment.awaitFailover(first)).isSameAs(second);
            assertThat(deployment.primaryOf(KEY)).isSameAs(second);
            assertThatThrownBy(deployment::awaitWhole).hasMessageContaining(first.toString());
            HostAndPort address = addressGivenToClients(deployment);
            assertThat(address).isEqualTo(deployment.proxyOf(second).address());
            try (Wire wire = new Wire(address)) {
                assertThat(wire.ask("AUTH", "da ta")).isEqualTo("+OK");
                assertThat(wire.ask("INCR", KEY)).isEqualTo(":2");
            }

            deployment.heal();
            writeReplicated(second, "3");
            assertThat(deployment.failover(second)).isSameAs(first);
            assertThat(first.<Long>call(jedis -> jedis.incr(KEY))).isEqualTo(4);
        }
    }

    private static void writeReplicated(RedisServer primary, String value) {
        try (Jedis jedis = primary.client()) {
            jedis.set(KEY, value);
            assertThat(jedis.waitReplicas(1, 5_000)).isEqualTo(1);
        }
    }

    private static HostAndPort addressGivenToClients(Deployment deployment) {
        return switch (deployment.kind()) {
            case STANDALONE, SHARDED ->
                HostAndPort.from(deployment.hocon().replaceAll("(?s).*?\"([0-9.:]+)\".*", "$1"));
            case SENTINEL ->
                HostAndPort.from(String.join(
                        ":",
                        deployment
                                .sentinels()
                                .get(0)
                                .<List<String>>call(jedis -> jedis.sentinelGetMasterAddrByName("shop"))));
            case CLUSTER -> {
                try (Jedis jedis = deployment.primaries().get(1).client()) {
                    throw new AssertionError("Expected MOVED, got " + jedis.get(KEY));
                } catch (JedisMovedDataException moved) {
                    yield moved.getTargetNode();
                }
            }
        };
    }

    @Test
    void sentinelsHaveTheirOwnPasswordAndReplaceAFrozenPrimary() throws IOException {
        try (Deployment deployment = Deployment.builder(Kind.SENTINEL)
                        .password("data")
                        .sentinelPassword("watch")
                        .redisArgs("--appendonly", "yes")
                        .start();
                Wire sentinel = new Wire(deployment.sentinels().get(0).address())) {
            assertThat(sentinel.ask("AUTH", "data")).startsWith("-WRONGPASS");
            assertThat(sentinel.ask("AUTH", "watch")).isEqualTo("+OK");
            assertThat(deployment.hocon()).contains("\npassword = \"data\"", "\nsentinel.password = \"watch\"");
            RedisServer primary = deployment.primaries().get(0);
            assertThat(primary.<String>call(Jedis::info)).contains("aof_enabled:1");

            primary.freeze();
            assertThat(deployment.awaitFailover(primary)).isSameAs(deployment.replicaOf(primary));
            deployment.heal();
            assertThat(primary.replication("master_link_status")).isEqualTo("up");
        }
    }

    @Test
    void slotMovesInSteps() {
        try (Deployment cluster =
                        Deployment.builder(Kind.CLUSTER).password("data").start();
                Jedis source = cluster.primaryOf("{t}").client()) {
            source.mset("{t}1", "moved", "{t}2", "stays");
            SlotMove move = cluster.beginSlotMove("{t}");
            move.moveKeys("{t}1");

            assertThatThrownBy(() -> source.get("{t}1")).isInstanceOf(JedisAskDataException.class);
            assertThat(source.get("{t}2")).isEqualTo("stays");
            try (Jedis target = move.target().client()) {
                target.asking();
                assertThatThrownBy(() -> target.mget("{t}1", "{t}2")).hasMessageStartingWith("TRYAGAIN");
            }

            move.finish();
            assertThatThrownBy(() -> source.get("{t}2")).isInstanceOf(JedisMovedDataException.class);
            assertThat(cluster.primaryOf("{t}")).isSameAs(move.target());
            assertThatThrownBy(() -> cluster.moveSlot("{t}", move.target())).hasMessageContaining("another primary");

            cluster.moveSlot("{t}", move.source());
            assertThat(source.mget("{t}1", "{t}2")).containsExactly("moved", "stays");
        }
    }

    @Test
    void shardsAreNamedInOrder() {
        try (Deployment shards = Deployment.start(Kind.SHARDED)) {
            List<RedisServer> primaries = shards.primaries();
            assertThat(shards.hocon())
                    .contains(
                            "topology = sharded",
                            "{ name = c, address = \"" + primaries.get(2).address() + "\" }");
            assertThatThrownBy(() -> shards.awaitFailover(primaries.get(0))).hasMessageContaining("no replica");
            assertThatThrownBy(() -> shards.moveSlot(KEY)).hasMessageContaining("Only a cluster");
        }
    }
}
