package dev.larder.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.larder.core.Redis;
import dev.larder.examples.support.Example;
import dev.larder.inventory.Inventory;
import dev.larder.testkit.Deployment;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.FaultProxy;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples with a configuration file of the user's own. */
@ExtendWith(RedisExtension.class)
class UsersConfigTest {

    private static final String SMALL = "larder.examples.shop { products = 5, views = 100, buyers = 20, units = 3 }\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"SHARDED, H2", "STANDALONE, POSTGRESQL"})
    void examplesRepeatAndLeaveTheUsersDataAsItWas(Kind kind, Engine engine) throws Exception {
        String url = engine.url(folder);
        Deployment servers = RedisExtension.deployment(kind);
        Path config = file(
                "my.conf",
                SMALL + "larder.examples.database.url = \"" + url + "\"\nlarder.redis {\n" + servers.hocon() + "}");
        try (Redis redis = Redis.connect(ConfigFactory.parseString(servers.hocon()));
                Connection database = DriverManager.getConnection(url);
                Statement sql = database.createStatement()) {
            List.of("country", "queue", "product:1", "item_1", "student:7", "banners:home", "example-1")
                    .forEach(key -> redis.set(key, "mine"));
            Inventory.open(redis, "black-friday").define("sku-1", 77);
            sql.execute("CREATE TABLE products AS SELECT 42 AS id");
            Map<String, String> keys = contents(redis);
            long schemas = number(sql, "SELECT COUNT(*) FROM information_schema.schemata");

            for (int round = 0; round < 2; round++) {
                assertThat(Run.of(Shop::run, config).report()).contains("sold 3, refused 17, left 0", "keys under");
                for (Example example : List.<Example>of(Types::run, Items::run, Banners::run)) {
                    assertThat(Run.of(example, config).report()).contains("keys under example-");
                }
            }

            assertThat(contents(redis)).isEqualTo(keys);
            assertThat(number(sql, "SELECT SUM(id) FROM products")).isEqualTo(42);
            assertThat(number(sql, "SELECT COUNT(*) FROM information_schema.schemata"))
                    .isEqualTo(schemas);
        }
    }

    @Test
    void examplesThatKillOrFlushNeverReachTheUsersServer(RedisServer server) throws IOException {
        try (FaultProxy proxy = FaultProxy.to(server.address())) {
            Path config = file("my.conf", """
                    larder.redis { nodes = "%s", password = secret, database = 3 }
                    larder.examples { sharding.keys = 10, flash-sale.buyers = 20 }
                    """.formatted(proxy.address()));
            for (Example example : List.<Example>of(Persistence::run, Sharding::run, FlashSale::run)) {
                assertThat(Run.of(example, config).report()).contains("local");
            }
            assertThat(proxy.acceptedConnections()).isZero();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            my.json       | {"larder": {"redis": {"nodes": ["ADDRESS"]}}}
            my.properties | larder.redis.nodes=ADDRESS
            """)
    void otherFormatsNameServersToo(String name, String text, RedisServer server) throws IOException {
        Path config = file(name, text.replace("ADDRESS", server.address().toString()));
        assertThat(Run.of(Types::run, config).report()).contains("keys under example-");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            larder.examples.shop.byers = 5               | did you mean buyers
            larder.exampels.shop.buyers = 5              | did you mean examples
            larder.examples.shop.buyers = many           | larder.examples.shop.buyers must be a whole number
            larder.examples.server.hold = 15             | larder.examples.server.hold must be a duration with a unit
            larder.examples.server.schema = "a;b"        | larder.examples.server.schema must be a lower-case name
            larder.examples.database.url = "postgres:db" | larder.examples.database.url must start with jdbc:
            larder.caches.prodcut.ttl = 1m               | larder.caches.prodcut is not a setting
            larder.caches.item.tll = 1m                  | larder.caches.item.tll is not a setting
            larder.caches.item = 5                       | item
            larder.redis.topology = shard                | larder.redis.topology must be one of
            larder.redis.password = secret               | name them in larder.redis.nodes
            larder.redis.timout = 1s                     | did you mean timeout
            larder.redis.sharding.shards = []            | needs larder.redis.topology = sharded
            larder { examples                            | my.conf
            """)
    void mistypedSettingIsNamed(String text, String message) throws IOException {
        Run run = Run.of(Items::run, file("my.conf", text));
        assertThat(run.err()).contains(message).doesNotContain("\tat ");
        assertThat(run.status()).isEqualTo(2);
    }

    @Test
    void serverThatIsDownIsNamed(RedisServer server) throws IOException {
        try (FaultProxy proxy = FaultProxy.to(server.address())) {
            proxy.refuse();
            Run redis = Run.of(Types::run, file("a.conf", "larder.redis.nodes = \"" + proxy.address() + "\""));
            assertThat(redis.err())
                    .startsWith("Redis failed")
                    .contains(proxy.address().toString());

            String url = "jdbc:postgresql://" + proxy.address() + "/shop";
            Run database = Run.of(Server::run, file("b.conf", "larder.examples.database.url = \"" + url + "\""));
            assertThat(database.err())
                    .startsWith("The database failed")
                    .contains(proxy.address().toString());
            assertThat(List.of(redis.status(), database.status())).containsOnly(1);
        }
    }

    @Test
    void serverRefusesASchemaThatItDidNotMake() throws Exception {
        String url = Engine.H2.url(folder);
        try (Connection database = DriverManager.getConnection(url);
                Statement sql = database.createStatement()) {
            sql.execute("CREATE SCHEMA \"larder_shop\"");
            Run run = Run.of(Server::run, file("my.conf", "larder.examples.database.url = \"" + url + "\""));
            assertThat(run.err()).contains("larder_shop exists and was not made by this example");
            assertThat(number(sql, "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = 'larder_shop'"))
                    .isZero();
        }
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static Map<String, String> contents(Redis redis) {
        Map<String, String> contents = new TreeMap<>();
        redis.scanKeys("*")
                .filter(key -> !key.startsWith("larder:layout"))
                .forEach(key -> contents.put(key, HexFormat.of().formatHex(redis.dump(key))));
        return contents;
    }

    private static long number(Statement sql, String query) throws SQLException {
        try (ResultSet row = sql.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        }
    }
}
