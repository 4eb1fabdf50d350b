package dev.larder.inventory;

import static dev.larder.inventory.Shop.HOUR;
import static dev.larder.inventory.Shop.MOMENT;
import static dev.larder.inventory.Shop.NAME;
import static dev.larder.inventory.Shop.PATIENT;
import static dev.larder.inventory.Shop.assertBooksBalance;
import static dev.larder.inventory.Shop.key;
import static dev.larder.inventory.Shop.order;
import static dev.larder.inventory.Shop.outlive;
import static dev.larder.inventory.Shop.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.core.NotSentException;
import dev.larder.core.RedisSettings;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

class ServerSettingsTest {

    /** The rule that the manual gives. */
    private static final String PERMISSIONS = "~larder:* +evalsha +eval +info +wait +time +exists +unlink"
            + " +hget +hmget +hset +hdel +hscan +zadd +zrem +zcard +zcount +zrange +zrangebyscore"
            + " +xadd +xrange +xrevrange +xtrim +xinfo +xgroup +xreadgroup +xpending +xclaim +xack";

    @RegisterExtension
    final Shop shop = new Shop();

    private RedisServer server;
    private Jedis raw;

    @BeforeEach
    void startServer() {
        server = shop.server();
        raw = shop.own(server.client());
    }

    @Test
    void serverThatCouldEvictStockIsRefused() {
        raw.configSet("maxmemory-policy", "allkeys-lru");

        assertThatIllegalStateException()
                .isThrownBy(() -> shop.open(server.uri()))
                .withMessageContaining("maxmemory-policy is allkeys-lru");

        assertThat(raw.dbSize()).isZero();
        raw.configSet("maxmemory-policy", "volatile-lru");
        Inventory sale = shop.open(server.uri());
        sale.define("phone", 1);
        sale.reserve(order("o", "phone", 1), HOUR);
        assertThat(raw.keys("*")).hasSize(4).allMatch(key -> raw.ttl(key) == -1);
    }

    @Test
    void fullServerRefusesOrdersWholeAndStillAnswersReads() {
        Inventory sale = shop.open(server.uri());
        sale.define("phone", 2);
        outlive(sale.reserve(order("lapsed", "phone", 1), MOMENT));
        raw.configSet("maxmemory", "1");

        assertThatThrownBy(() -> sale.deduct(order("o", "phone", 1)))
                .isInstanceOf(JedisDataException.class)
                .hasMessageStartingWith("OOM");

        assertThat(shop.open(server.uri()).level("phone")).isEqualTo(new Level("phone", 2, 0, 0));
        assertThat(sale.journal().consumer("ledger", "one").poll(Duration.ZERO, entries -> {}))
                .isEqualTo(3);
        raw.configSet("maxmemory", "0");
        assertThat(sale.order("o")).isEmpty();
        assertBooksBalance(sale);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void replicaThatLeftBeforeTheInventoryBeganIsStillNeeded(boolean statisticsReset) {
        RedisServer replica = shop.server();
        replica.replicaOf(server.address());
        replica.kill();
        soon().until(() -> Shop.info(raw, "connected_slaves") == 0);
        if (statisticsReset) {
            raw.configResetStat();
        }
        Inventory sale = shop.open(server.uri());

        assertThatThrownBy(() -> sale.define("phone", 1))
                .isInstanceOf(NotSentException.class)
                .hasMessageContaining("min-replicas");
    }

    @Test
    void restartFromASnapshotIsNotTakenForAPromotionHoweverMuchIsWrittenSince() {
        RedisServer replica = shop.server();
        replica.replicaOf(server.address());
        Inventory sale = shop.open(server.uri());
        sale.define("phone", 1);
        raw.save();
        replica.kill();
        server.restart();
        Jedis neighbour = shop.own(server.client());
        for (int i = 0; i < 30; i++) {
            neighbour.set("overruns the backlog", "x".repeat(100_000));
        }

        assertThatThrownBy(() -> shop.open(server.uri()).deduct("phone", 1))
                .isInstanceOf(NotSentException.class)
                .hasMessageContaining("min-replicas");
    }

    @Test
    void backupIsNotTakenForAReplica() {
        try (Jedis backup = server.client()) {
            backup.getConnection().sendCommand(() -> "SYNC".getBytes(UTF_8));
            backup.getConnection().getMany(0); // Only sends.
            soon().until(() -> Shop.info(raw, "repl_backlog_active") == 1);
        }
        soon().until(() -> Shop.info(raw, "connected_slaves") == 0);
        Inventory sale = shop.open(server.uri());

        sale.define("phone", 1);

        assertThat(sale.deduct("phone", 1)).isInstanceOf(Outcome.Sold.class);
    }

    @Test
    void demotedPrimaryMeansNotSent() {
        Inventory sale = shop.open(server.uri());
        sale.define("phone", 1);
        FaultProxy nobody = shop.proxy(server);
        nobody.refuse();
        raw.replicaof("127.0.0.1", nobody.address().getPort());

        assertThatThrownBy(() -> sale.deduct("phone", 1)).hasMessageContaining("READONLY");

        raw.replicaofNoOne();
        assertThat(sale.deduct("phone", 1)).isInstanceOf(Outcome.Sold.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"records", "holds", "journal"})
    void keyOfTheWrongTypeFailsAnOrderBeforeAnyWrite(String suffix) {
        Inventory sale = shop.open(server.uri());
        sale.define("phone", 1);
        raw.set(key(suffix), "not Larder's");
        long changes = Shop.info(raw, "rdb_changes_since_last_save");

        assertThatThrownBy(() -> sale.reserve(order("o", "phone", 1), HOUR)).hasMessageContaining("WRONGTYPE");

        assertThat(Shop.info(raw, "rdb_changes_since_last_save")).isEqualTo(changes);
    }

    @Test
    void documentedPermissionsAreEnough() throws IOException {
        assertThat(Files.readString(Path.of("../docs/inventory-durability.md")).replaceAll("\\s+", " "))
                .contains(PERMISSIONS);
        shop.server().replicaOf(server.address());
        Inventory sale = openAs(PERMISSIONS);
        JournalConsumer ledger = sale.journal().consumer("ledger", "one");

        sale.define("phone", 5);
        outlive(sale.reserve(order("lapsed", "phone", 1), MOMENT));
        sale.deduct(order("o", "phone", 1));
        sale.reconcile(new Books().item(Item.of("phone", 5)));
        assertBooksBalance(sale);
        assertThat(ledger.poll(Duration.ZERO, entries -> {})).isEqualTo(5);
        sale.delete();

        assertThat(raw.keys("*")).containsExactly(key("stock"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hset", "hdel", "zadd", "zrem", "xtrim"})
    void missingPermissionToWriteShowsAtOpen(String command) {
        assertThatThrownBy(() -> openAs(PERMISSIONS + " -" + command)).isInstanceOf(JedisDataException.class);
    }

    @Test
    void missingPermissionThatOnlyPruningNeedsFailsAnOrderBeforeAnyWrite() {
        Inventory sale = openAs(PERMISSIONS + " -xinfo");
        sale.define("phone", 1);
        Ageing.outliveFirstEntry(raw);

        assertThatThrownBy(() -> sale.deduct("phone", 1)).isInstanceOf(JedisDataException.class);

        assertThat(shop.open(server.uri()).level("phone").sold()).isZero();
    }

    private Inventory openAs(String permissions) {
        raw.aclSetUser("shop", ("on >secret " + permissions).split(" ", -1));
        RedisSettings settings = RedisSettings.from(server.uri()).toBuilder()
                .user("shop")
                .password("secret")
                .build();
        return Inventory.open(shop.connect(settings, PATIENT), NAME);
    }
}
