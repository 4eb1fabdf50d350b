package dev.larder.sharding.internal.placement;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * A key's Redis Cluster slot, eight bytes at a time; byte by byte, a long key would cost more than on the old ring.
 *
 * <p>A CRC is linear, so a word's is the XOR of its bytes' CRCs, each followed by zeros to the end of the word, and
 * those are looked up side by side. Leading zeros change nothing, so the odd bytes go first, as a padded word. Short
 * keys, and those that may have a tag, are left to Jedis.
 */
final class Slots {

    static final int COUNT = 16_384;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long BRACES = 0x7B7B7B7B7B7B7B7BL;
    private static final char[] CRCS = new char[Long.BYTES * 256];

    static {
        for (int i = 0; i < CRCS.length; i++) {
            byte[] padded = new byte[1 + i / 256];
            padded[0] = (byte) i;
            CRCS[i] = (char) JedisClusterCRC16.getCRC16(padded);
        }
    }

    private Slots() {}

    static int of(byte[] key) {
        if (key.length < Long.BYTES) {
            return JedisClusterCRC16.getSlot(key);
        }
        int end = (key.length - 1) % Long.BYTES + 1;
        long word = (long) WORD.get(key, 0) >>> (Byte.SIZE * (Long.BYTES - end));
        long crc = 0;
        while (!hasBrace(word)) {
            crc = crcOf(word ^ (crc << (Long.SIZE - Character.SIZE)));
            if (end == key.length) {
                return (int) crc & (COUNT - 1);
            }
            word = (long) WORD.get(key, end);
            end += Long.BYTES;
        }
        return JedisClusterCRC16.getSlot(key);
    }

    private static int crcOf(long word) {
        int crc = 0;
        for (int zeros = 0; zeros < Long.BYTES; zeros++) {
            crc ^= CRCS[zeros * 256 + ((int) (word >>> (Byte.SIZE * zeros)) & 0xFF)];
        }
        return crc;
    }

    /** The XOR turns a brace into a zero byte, which borrows when 1 is taken from every byte. */
    private static boolean hasBrace(long word) {
        long marked = word ^ BRACES;
        return ((marked - LOW_BITS) & ~marked & HIGH_BITS) != 0;
    }
}
