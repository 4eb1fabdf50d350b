package dev.larder.sharding.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.util.JedisClusterCRC16;

class SlotsTest {

    @Test
    void agreesWithJedisForEveryLengthWithAndWithoutBraces() {
        Random random = new Random(1);

        assertThat(IntStream.range(0, 100_000).mapToObj(i -> key(i % 70, random)))
                .allMatch(key -> Slots.of(key) == JedisClusterCRC16.getSlot(key));
    }

    private static byte[] key(int length, Random random) {
        byte[] key = new byte[length];
        random.nextBytes(key);
        for (int braces = length == 0 ? 0 : random.nextInt(4); braces > 0; braces--) {
            key[random.nextInt(length)] = (byte) (random.nextBoolean() ? '{' : '}');
        }
        return key;
    }
}
