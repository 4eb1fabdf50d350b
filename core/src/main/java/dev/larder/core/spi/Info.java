package dev.larder.core.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The fields of an {@code INFO} reply. */
public final class Info {

    private final Map<String, String> fields = new HashMap<>();

    /** Parses the raw reply. */
    public Info(@Nullable Object reply) {
        new String((byte[]) Objects.requireNonNull(reply), UTF_8).lines().forEach(line -> {
            int colon = line.indexOf(':');
            if (colon > 0) {
                fields.put(line.substring(0, colon), line.substring(colon + 1));
            }
        });
    }

    /** Returns a field, or empty text if this server lacks it. */
    public String get(String field) {
        return fields.getOrDefault(field, "");
    }

    /** Returns who answered. A promotion keeps the run id, but moves the old primary's replication id to {@code master_replid2}. */
    public ServerId serverId() {
        UUID hash = UUID.nameUUIDFromBytes((get("run_id") + get("master_replid2")).getBytes(UTF_8));
        return new ServerId(get("run_id"), hash.getMostSignificantBits() ^ hash.getLeastSignificantBits());
    }
}
