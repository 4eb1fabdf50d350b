package dev.larder.sharding;

import static dev.larder.sharding.Shards.layout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.core.ConfigFiles;
import dev.larder.core.RedisSettings;
import dev.larder.core.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects. */
class SettingsTest {

    private static final String ONE = "{ name = a, address = \"127.0.0.1:1\" }";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            strategy = slot                     | must be slots, modulo, jedis-2.9, jedis-3 or the full name of a class
            strategy = jedis-2.10               | must be slots, modulo
            strategy = com.shop.Missing         | com.shop.Missing is not on the class path
            strategy = java.lang.String         | must be a public ShardingStrategy
            hash = md5                          | sharding.hash applies only to jedis-2.9 and jedis-3
            strategy = modulo, key-tags = true  | sharding.key-tags applies only to jedis-2.9 and jedis-3
            strategy = jedis-3, key-tag-pattern = "(x)"                 | has no effect unless key-tags = true
            strategy = jedis-3, key-tags = true, key-tag-pattern = "x"  | with a group round the tag
            strategy = jedis-3, key-tags = true, key-tag-pattern = "("  | with a group round the tag
            layout-chek = off                   | did you mean layout-check
            """)
    void aBadOptionIsNamed(String option, String message) {
        assertThatThrownBy(() -> layout(option, ONE))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            { address = "127.0.0.1:2" }                         | needs a name for every shard
            { name = a, address = "127.0.0.1:2" }               | two shards are named "a"
            { name = b, address = "127.0.0.1:1" }               | shards[1].address is also an earlier shard's
            { name = b }                                        | shards[1].address is missing
            { name = b, address = "127.0.0.1:2", weight = -1 }  | shards[1].weight must be a whole number from 0
            { name = b, address = "127.0.0.1:2", wieght = 2 }   | did you mean weight
            """)
    void aBadShardIsNamed(String shard, String message) {
        assertThatThrownBy(() -> layout("", ONE, shard))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(message);
    }

    @Test
    void thereMustBeAShardThatTakesKeys() {
        assertThatThrownBy(() -> layout("")).hasMessageContaining("at least one shard");
        assertThatThrownBy(() -> layout("", ONE.replace("}", ", weight = 0 }")))
                .hasMessageContaining("at least one shard");
    }

    @Test
    void aPropertiesFileGivesTheSameLayout(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("shop.properties"), """
                larder.redis.topology = Sharded
                larder.redis.sharding.strategy = JEDIS-3\s
                larder.redis.sharding.shards.1.address = 127.0.0.1:2
                larder.redis.sharding.shards.1.weight = 2\s
                larder.redis.sharding.shards.0.address = 127.0.0.1:1
                larder.redis.sharding.shards.0.name = a\s
                """);
        RedisSettings settings = RedisSettings.from(ConfigFiles.load(file).getConfig("larder.redis"));

        assertThat(ShardingStrategy.from(settings)).hasToString("jedis-3 murmur \"a\"=1 #1=2");
    }

    @Test
    void otherTopologiesHaveNoStrategy() {
        assertThatThrownBy(() -> ShardingStrategy.from(RedisSettings.builder().build()))
                .hasMessageContaining("must be sharded");
    }
}
