package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.ConfigFactory;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {

    @TempDir
    Path folder;

    private RedisSettings load(String name, String text) throws IOException {
        return RedisSettings.from(
                ConfigFiles.load(Files.writeString(folder.resolve(name), text)).getConfig("larder.redis"));
    }

    @Test
    void everyProblemIsInOneMessageWithItsLine() {
        assertThatThrownBy(() -> load("application.conf", """
                        larder.redis {
                          pool.max-totl = 8
                          timeout = 2
                          database = first
                          nodes = ["db:70000"]
                          tls = true
                          password = [hunter2]
                          pool.min-idle = 2.5
                        }
                        """))
                .isInstanceOfSatisfying(
                        SettingsException.class, e -> assertThat(e.problems()).hasSize(7))
                .hasMessageFindingMatch("larder.redis.pool.max-totl is not a setting \\(.*application.conf:2\\)")
                .hasMessageContaining("did you mean max-total?")
                .hasMessageFindingMatch("timeout must be a duration with a unit.*:3")
                .hasMessageFindingMatch("database must be a whole number.*:4")
                .hasMessageFindingMatch("nodes has a bad address.*70000.*:5")
                .hasMessageFindingMatch("tls must be a section.*:6")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void confJsonAndPropertiesGiveTheSameSettings() throws IOException {
        List<RedisSettings> all =
                List.of(load("a.conf", """
                        \uFEFFlarder.redis { topology: cluster, nodes = [" a:1 ", "[::1]:2"], timeout = 3 seconds\r
                          password = 007, shared.enabled = off }"""), load("a.json", """
                        {"larder": {"redis": {"topology": "cluster", "nodes": ["a:1", "[::1]:2"], "timeout": "3s",
                         "password": "007", "shared": {"enabled": false}}}}"""), load("a.properties", """
                        larder.redis.topology = Cluster\s
                        larder.redis.nodes = a:1, [::1]:2,\r
                        larder.redis.timeout: 3000ms\s
                        larder.redis.password=007
                        larder.redis.shared.enabled=FALSE\s
                        """), load("b.properties", """
                        larder.redis.topology=cluster
                        larder.redis.nodes.0=a:1
                        larder.redis.nodes.1=[::1]:2
                        larder.redis.timeout=3s
                        larder.redis.password=007
                        larder.redis.shared.enabled=no
                        """));
        assertThat(all).allSatisfy(settings -> {
            assertThat(settings).hasToString("RedisSettings[cluster [a:1, ::1:2], database 0, timeout 3000ms]");
            assertThat(settings.options().login().password()).isEqualTo("007");
            assertThat(settings.options().shared()).isFalse();
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.properties | \uFEFFlarder.redis.nodes=db:1          | byte order mark
            a.json       | {"larder.redis.nodes": "db:1"}         | unquoted
            a.conf       | redis.nodes = [db]                     | no larder section
            a.conf       | larder.redis.password = hunter2@home   | double quotes
            a.conf       | larder.redis.nodes = "u:hunter2@db"    | not a URI
            a.conf       | larder.redis.nodes = [a, b]            | topology is standalone
            a.conf       | larder.redis.nodes = []                | must name a server
            a.conf       | larder.redis.topology = sentinel       | sentinel.master must name
            a.conf       | larder.redis.topology = sharded        | needs larder-sharding
            a.conf       | larder.redis.topology = ring           | one of standalone, sentinel
            a.conf       | larder.redis {topology=cluster, database=1} | must be 0 on Redis Cluster
            a.conf       | larder.redis.pool {max-total=2, min-idle=3} | min-idle must not exceed
            a.conf       | larder.redis.client-name = my shop     | without spaces
            a.conf       | larder.redis.tls {enabled=on, ca-file=no.pem} | ca-file cannot be loaded
            a.conf       | larder.redis.shared = 4                | shared must be a section
            a.conf       | larder.reds.nodes = [db]               | did you mean redis?
            a.conf       | larder.nodes = [db]                    | did you mean larder.redis.nodes?
            a.conf       | larder.redis.sentinel.master = shop    | topology is not
            a.conf       | larder.redis.tls.ca-file = ca.pem      | nothing would be encrypted
            a.conf       | larder.redis.password = hunter2[1]x    | double quotes
            A.PROPERTIES | larder.redis.nodes=db,password=hunter2 | not a URI or options
            a.conf       | larder.redis.timeout = 0s              | timeout must be a duration
            """)
    void fileThatCannotBeMeantIsRefusedWithItsCause(String name, String text, String cause) {
        assertThatThrownBy(() -> load(name, text))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void wholeConfigurationInPlaceOfItsSectionIsExplained() {
        assertThatThrownBy(() -> RedisSettings.from(ConfigFactory.load())).hasMessageContaining("getConfig");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://:hunter2@db", "redis://:hunter2@db/x", "redis://:hunter2@db?timeout=1", "db:6379"})
    void malformedUriIsRefusedWithoutItsPassword(String uri) {
        assertThatThrownBy(() -> RedisSettings.from(URI.create(uri)))
                .hasMessageContaining("must be redis://")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void smallPoolNeedsNoOtherSetting() {
        RedisSettings small = RedisSettings.builder().set("pool.max-total", 2).build();
        assertThat(small.toBuilder().database(1).build().options().pool().getMaxTotal())
                .isEqualTo(2);
    }
}
