package dev.larder.inventory.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.core.spi.Names;
import dev.larder.inventory.Line;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keys, fields and the encodings that several kinds of value share. Numbers are big-endian doubles, which Lua reads
 * without parsing and which are exact for every value that the limits allow.
 */
public final class Layout {

    public static final int VERSION = 1;

    // The first byte of a field in the records hash.
    public static final char ORDER = 'o';
    public static final char REFUND = 'r';
    public static final char ADJUSTMENT = 'a';
    public static final char ALLOWANCE = 'c';
    public static final char FENCE = 'f';

    private Layout() {}

    public static List<byte[]> keys(String inventory) {
        return Stream.of("stock", "records", "holds", "journal")
                .map(key -> bytes(Names.RESERVED_PREFIX + "{" + inventory + "}:" + key))
                .toList();
    }

    public static byte[] field(char kind, String id) {
        return bytes(kind + id);
    }

    public static String idOf(byte[] field) {
        return new String(field, 1, field.length - 1, UTF_8);
    }

    public static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    public static String text(byte[] bytes) {
        return new String(bytes, UTF_8);
    }

    public static byte[] numbers(double... values) {
        byte[] bytes = new byte[values.length * Double.BYTES];
        ByteBuffer.wrap(bytes).asDoubleBuffer().put(values);
        return bytes;
    }

    public static long number(ByteBuffer in) {
        return (long) in.getDouble();
    }

    /** Encodes a cart. The party is an order's customer (or empty), or the order that a refund is of. */
    public static byte[] body(String party, List<Line> lines) {
        byte[][] skus = new byte[lines.size()][];
        long[] quantities = new long[skus.length];
        for (int i = 0; i < skus.length; i++) {
            skus[i] = bytes(lines.get(i).sku());
            quantities[i] = lines.get(i).quantity();
        }
        return body(bytes(party), skus, quantities);
    }

    /** Encodes an adjustment, as a cart of one line whose quantity has a sign. */
    public static byte[] body(String sku, long change) {
        return body(new byte[0], new byte[][] {bytes(sku)}, new long[] {change});
    }

    private static byte[] body(byte[] party, byte[][] skus, long[] quantities) {
        int size = Short.BYTES + party.length + 1;
        for (byte[] sku : skus) {
            size += Short.BYTES + sku.length + Double.BYTES;
        }
        byte[] body = new byte[size];
        ByteBuffer out = putSized(ByteBuffer.wrap(body), party).put((byte) skus.length);
        for (int i = 0; i < skus.length; i++) {
            putSized(out, skus[i]).putDouble((double) quantities[i]);
        }
        return body;
    }

    public static ByteBuffer putSized(ByteBuffer out, byte[] bytes) {
        return out.putShort((short) bytes.length).put(bytes);
    }

    static byte[] take(ByteBuffer in, int size) {
        byte[] bytes = new byte[size];
        in.get(bytes);
        return bytes;
    }

    static String sizedText(ByteBuffer in) {
        return text(take(in, Short.toUnsignedInt(in.getShort())));
    }

    /** Reads the part of a body that follows the party. */
    static List<Line> lines(ByteBuffer in) {
        List<Line> lines = new ArrayList<>();
        for (int left = in.get(); left > 0; left--) {
            lines.add(new Line(sizedText(in), number(in)));
        }
        return lines;
    }
}
