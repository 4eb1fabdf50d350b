package dev.larder.cache.internal.entry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.core.spi.ServerId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import tools.jackson.databind.json.JsonMapper;

@PropertyDefaults(tries = 300)
class LayoutTest {

    private static final JsonMapper JSON = new JsonMapper();

    private final Layout strings = new StringLayout();
    private final Layout hashes = new HashLayout();

    @Property(seed = "1")
    void stringEntryGivesBackItsHeaderAndPayload(
            @ForAll byte[] bytes, @ForAll long stamp, @ForAll @LongRange(max = 3_000_000_000_000L) long ttl) {
        ServerId server = new ServerId("", stamp);

        Entry entry = strings.parse(format(strings, bytes, server, ttl).get(0));

        assertThat(List.of(
                        entry.header().stamp(),
                        entry.header().ttl(),
                        entry.header().grace()))
                .containsExactly(Header.stampOf(server), ttl, ttl / 2);
        assertThat(bytesOf(entry.payload())).isEqualTo(bytes);
    }

    @Property(seed = "2")
    void truncatedEntryIsNeverAnotherValue(@ForAll("lookalikes") String text) {
        byte[] whole = format(strings, JSON.writeValueAsBytes(text), new ServerId("", 1), 1000)
                .get(0);

        for (int length = 0; length < whole.length; length++) {
            assertThat(strings.parse(Arrays.copyOf(whole, length)).isDamaged()).isTrue();
        }
    }

    @Property(seed = "3")
    void hashGivesBackTheSameJson(@ForAll("objects") Map<String, Object> object) {
        byte[] json = JSON.writeValueAsBytes(object);

        Entry entry = hashes.parse(format(hashes, json, new ServerId("", 1), 1000));

        assertThat(JSON.readTree(bytesOf(entry.payload()))).isEqualTo(JSON.readTree(json));
    }

    @Provide
    Arbitrary<String> lookalikes() {
        return Arbitraries.of(
                        "lease ", "value ", "@", "entry", "null", "true", "0", "1", "-", ".", "e", "\"", "\\", "{", "[",
                        " ", "\n", "é", "📱")
                .list()
                .ofMaxSize(4)
                .map(parts -> String.join("", parts));
    }

    @Provide
    Arbitrary<Map<String, Object>> objects() {
        Arbitrary<Object> values = Arbitraries.<Object>oneOf(
                lookalikes(),
                Arbitraries.longs(),
                Arbitraries.doubles(),
                Arbitraries.of(true, false),
                lookalikes().list().ofMaxSize(2),
                Arbitraries.maps(lookalikes(), lookalikes()).ofMaxSize(2));
        return Arbitraries.maps(lookalikes(), values.injectNull(0.1)).ofMaxSize(5);
    }

    private static List<byte[]> format(Layout layout, byte[] bytes, ServerId server, long ttl) {
        Payload payload = new Payload(bytes, 0);
        return layout.format(Header.of(payload, server, ttl, ttl / 2), payload);
    }

    private static byte[] bytesOf(Payload payload) {
        return Arrays.copyOfRange(payload.bytes(), payload.offset(), payload.bytes().length);
    }
}
