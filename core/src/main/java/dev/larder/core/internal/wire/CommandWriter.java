package dev.larder.core.internal.wire;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.util.RedisOutputStream;

/** The sending half of a {@link Wire}. Its buffer empties itself when full; failures are Jedis's. */
public final class CommandWriter {

    private final RedisOutputStream out;

    CommandWriter(OutputStream socket, int bufferSize) {
        this.out = new RedisOutputStream(new Sliced(socket), bufferSize);
    }

    public void write(CommandArguments command) {
        Protocol.sendCommand(out, command);
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw new JedisConnectionException(e);
        }
    }

    /** A channel copies each write whole into native memory, which the writing thread then keeps for life. */
    private static final class Sliced extends FilterOutputStream {

        private static final int SLICE = 128 * 1024;

        Sliced(OutputStream out) {
            super(out);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0; done < length; done += SLICE) {
                out.write(bytes, offset + done, Math.min(SLICE, length - done));
            }
        }
    }
}
