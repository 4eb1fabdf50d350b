package dev.larder.cache.internal.entry;

import dev.larder.core.spi.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/** One string: the header, a space, and the payload. */
public final class StringLayout implements Layout {

    @Override
    public String redisType() {
        return "string";
    }

    @Override
    public boolean readsMany() {
        return true;
    }

    @Override
    public Request read(List<Key> keys) {
        CommandArguments command = new CommandArguments(keys.size() == 1 ? Command.GET : Command.MGET);
        for (Key key : keys) {
            command.key(key);
        }
        return Request.of(command);
    }

    @Override
    public Entry parse(@Nullable Object reply) {
        if (!(reply instanceof byte[] bytes)) {
            return Entry.NOTHING;
        }
        Header header = Header.parse(bytes);
        Payload payload = new Payload(bytes, header == null ? 0 : header.end());
        return Entry.of(bytes, header, payload.length(), payload);
    }

    @Override
    public List<byte[]> format(Header header, Payload payload) {
        return List.of(header.formatWith(payload));
    }
}
