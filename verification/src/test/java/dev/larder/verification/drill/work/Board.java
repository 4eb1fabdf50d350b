package dev.larder.verification.drill.work;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.larder.verification.drill.history.Op;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Atomic numbers that all of a drill's processes share, in a mapped file: the source of truth behind the caches, the
 * counters that ids come from, and when each client last succeeded.
 */
public final class Board {

    /** The rows of the source of truth. Each is a version that only rises. */
    public static final int ROWS = 32;

    private static final int ORDERS = ROWS;
    private static final int ADJUSTMENTS = ROWS + 1;
    private static final int SUCCESSES = ROWS + 2;
    private static final int OPS = Op.values().length;
    private static final int BYTES = 1 << 16;
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final ByteBuffer memory;

    public Board(Path folder) {
        try (FileChannel file = FileChannel.open(folder.resolve("board"), CREATE, READ, WRITE)) {
            memory = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long version(int row) {
        return get(row);
    }

    long commit(int row) {
        return increment(row);
    }

    long newOrder() {
        return increment(ORDERS);
    }

    long lastOrder() {
        return get(ORDERS);
    }

    long newAdjustment() {
        return increment(ADJUSTMENTS);
    }

    long lastAdjustment() {
        return get(ADJUSTMENTS);
    }

    void noteSuccess(int seat, Op op, long start) {
        LONGS.setVolatile(memory, successOf(seat, op) * Long.BYTES, start);
    }

    public boolean hasSucceededSince(int seat, Op op, long time) {
        long start = get(successOf(seat, op));
        return start != 0 && start > time;
    }

    @SuppressWarnings("EnumOrdinal") // Every process has the same classes.
    private static int successOf(int seat, Op op) {
        return SUCCESSES + seat * OPS + op.ordinal();
    }

    private long get(int cell) {
        return (long) LONGS.getVolatile(memory, cell * Long.BYTES);
    }

    private long increment(int cell) {
        return (long) LONGS.getAndAdd(memory, cell * Long.BYTES, 1L) + 1;
    }
}
