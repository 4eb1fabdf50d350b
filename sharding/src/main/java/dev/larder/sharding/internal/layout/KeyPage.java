package dev.larder.sharding.internal.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Protocol.Keyword;

/** One page of a scan of a shard's keys, without its layout record. */
public record KeyPage(List<byte[]> keys, String cursor) {

    /** The cursor at which a scan starts and ends. */
    public static final String START = "0";

    private static final int SIZE = 1000;
    private static final byte[] RECORD = LayoutRecord.KEY.getBytes(UTF_8);

    /** Reads the page at a cursor. */
    public static KeyPage read(Function<CommandArguments, @Nullable Object> server, String cursor) {
        List<?> reply = (List<?>) Objects.requireNonNull(server.apply(new CommandArguments(Command.SCAN)
                .add(cursor)
                .add(Keyword.COUNT)
                .add(SIZE)));
        List<byte[]> keys = BuilderFactory.BINARY_LIST.build(reply.get(1)).stream()
                .filter(key -> !Arrays.equals(key, RECORD))
                .toList();
        return new KeyPage(keys, BuilderFactory.STRING.build(reply.get(0)));
    }

    /** Returns whether the scan ends with this page. */
    public boolean isLast() {
        return cursor.equals(START);
    }
}
