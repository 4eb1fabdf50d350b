package dev.larder.testkit.internal.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;

/** One direction of a connection: the bytes read and not yet passed on. Positions count from the stream's start. */
final class Pipe {
    private static final int READ_SIZE = 16 * 1024;
    private static final int WRITE_SIZE = 256 * 1024;
    /** A pipe that cannot pass this much on stops reading, so that the sender's socket fills up. */
    private static final int BACKLOG = 64 * 1024;

    final Frames frames = new Frames();

    private final SocketChannel source;
    private final SocketChannel sink;
    private byte[] bytes = new byte[2 * READ_SIZE];
    private int head;
    private int tail;
    private long sent;
    private long complete;
    private boolean ended;
    private boolean blocked;
    private boolean discarding;

    Pipe(SocketChannel source, SocketChannel sink) {
        this.source = source;
        this.sink = sink;
    }

    /** Reads what has arrived, and reports each value that is now whole. */
    void read(Listener listener) {
        makeRoom();
        int count;
        try {
            count = source.read(ByteBuffer.wrap(bytes, tail, Math.min(bytes.length - tail, WRITE_SIZE)));
        } catch (IOException reset) {
            count = -1;
        }
        if (count < 0) {
            ended = true;
            return;
        }
        int from = tail;
        tail += count;
        for (int end = frames.nextEnd(bytes, from, tail); end >= 0; end = frames.nextEnd(bytes, end, tail)) {
            long start = complete;
            complete = sent + end - head;
            listener.whole(start, complete);
        }
    }

    private void makeRoom() {
        if (bytes.length - tail < READ_SIZE) {
            int size = tail - head;
            bytes = Arrays.copyOfRange(bytes, head, head + 2 * Math.max(size, READ_SIZE));
            head = 0;
            tail = size;
        }
    }

    /** Passes on whole values up to the position, as far as the sink takes them. A sink that has gone takes all. */
    void write(long limit) {
        long end = Math.min(limit, complete);
        blocked = false;
        while (sent < end && !blocked) {
            int wanted = (int) Math.min(end - sent, WRITE_SIZE);
            int written = wanted;
            try {
                if (!discarding) {
                    written = sink.write(ByteBuffer.wrap(bytes, head, wanted));
                }
            } catch (IOException gone) {
                discarding = true;
            }
            head += written;
            sent += written;
            blocked = written < wanted;
        }
        if (head == tail) {
            head = 0;
            tail = 0;
        }
    }

    /** The bytes between two positions that are still here, one character each. */
    String text(long start, long end) {
        return new String(bytes, index(start), (int) (end - start), ISO_8859_1);
    }

    String unsentText() {
        return new String(bytes, head, tail - head, ISO_8859_1);
    }

    boolean hasAt(long start, byte[] prefix) {
        int from = index(start);
        return Arrays.equals(bytes, from, Math.min(from + prefix.length, tail), prefix, 0, prefix.length);
    }

    private int index(long position) {
        return head + (int) (position - sent);
    }

    long sent() {
        return sent;
    }

    long complete() {
        return complete;
    }

    boolean wantsInput(boolean held) {
        return !ended && !((held || blocked) && tail - head >= BACKLOG);
    }

    boolean isBlocked() {
        return blocked;
    }

    void end() {
        ended = true;
    }

    /** Whether the source has ended and all that it said was passed on. */
    boolean isDrained() {
        return ended && sent == complete;
    }

    interface Listener {
        void whole(long start, long end);
    }
}
