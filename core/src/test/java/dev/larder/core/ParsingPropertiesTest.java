package dev.larder.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.core.internal.config.Addresses;
import dev.larder.testkit.RedisExtension;
import java.net.URI;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import redis.clients.jedis.HostAndPort;

class ParsingPropertiesTest {

    private static Redis redis;

    @BeforeContainer
    static void connect() {
        redis = Redis.connect(Clients.to(RedisExtension.server().address()).build());
    }

    @AfterContainer
    static void close() {
        redis.close();
    }

    @Example
    void bracketedAndSpacedAddressesParse() {
        assertThat(Addresses.parse("[::1]:7000", 6379)).isEqualTo(new HostAndPort("::1", 7000));
        assertThat(Addresses.parse("[::1]", 6379)).isEqualTo(new HostAndPort("::1", 6379));
        assertThat(Addresses.parse("  cache_1.shop:7000 ", 6379)).isEqualTo(new HostAndPort("cache_1.shop", 7000));
    }

    @Property(seed = "1")
    void addressIsRefusedOrWrittenBackAsItWas(
            @ForAll @Chars({'a', '1', '0', '9', ':', '[', ']', '.', ' '}) @StringLength(max = 9) String text) {
        HostAndPort address;
        try {
            address = Addresses.parse(text, 6379);
        } catch (IllegalArgumentException refused) {
            assertThat(refused).hasMessageContaining(text);
            return;
        }
        assertThat(address.getPort()).isBetween(1, 65_535);
        assertThat(text.strip().replaceAll("[\\[\\]]", ""))
                .matches("\\Q" + address.getHost() + "\\E"
                        + (address.getPort() == 6379 ? "" : ":0*" + address.getPort()));
    }

    @Property(seed = "2", tries = 200)
    void uriCarriesAnyPassword(
            @ForAll @StringLength(min = 1, max = 20) String password,
            @ForAll @AlphaChars @StringLength(min = 1, max = 10) String host,
            @ForAll @IntRange(min = 1, max = 65_535) int port,
            @ForAll @IntRange(max = 99) int database) {
        String encoded = URLEncoder.encode(password, UTF_8).replace("+", "%20");
        RedisSettings settings =
                RedisSettings.from(URI.create("redis://shop:" + encoded + "@" + host + ":" + port + "/" + database));
        assertThat(settings.options().login().password()).isEqualTo(password);
        assertThat(settings.options().login().user()).isEqualTo("shop");
        assertThat(settings.toString()).contains("[" + host + ":" + port + "], database " + database + ",");
    }

    @Property(seed = "3", tries = 300)
    void prefixIsLiteral(
            @ForAll @Size(min = 1, max = 30)
                    Set<@Chars({'a', '*', '?', '[', ']', '\\', '^', '-'}) @StringLength(max = 3) String> keys,
            @ForAll @Chars({'a', '*', '?', '[', ']', '\\', '^', '-'}) @StringLength(min = 1, max = 2) String prefix) {
        redis.flushDB();
        keys.forEach(key -> redis.set(key, ""));
        Set<String> others = new HashSet<>(keys);
        others.removeIf(key -> key.startsWith(prefix));

        assertThat(redis.deleteByPrefix(prefix)).isEqualTo(keys.size() - others.size());
        assertThat(redis.keys("*")).isEqualTo(others);
    }

    @Property(seed = "4", tries = 200)
    void scriptArgumentsArriveUnchanged(@ForAll @Size(max = 10) List<@StringLength(max = 40) String> arguments) {
        assertThat(redis.run(Script.of("return ARGV", Script.STRINGS), List.of(), arguments))
                .isEqualTo(arguments);
    }
}
