package dev.larder.cache.internal.entry;

import dev.larder.core.spi.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How values and absences lie in Redis. Leases and marks are strings under every layout. */
public interface Layout {

    /** Returns what {@code TYPE} says of a value. */
    String redisType();

    /** Returns whether one command can read several keys. */
    boolean readsMany();

    /** Returns the plain read of one key, or of several if {@link #readsMany}; then its reply is a list. */
    Request read(List<Key> keys);

    /** Returns what one key's part of the reply holds. */
    Entry parse(@Nullable Object reply);

    /** Returns the parts that {@code fill.lua} stores, or throws if the payload does not fit this layout. */
    List<byte[]> format(Header header, Payload payload);
}
