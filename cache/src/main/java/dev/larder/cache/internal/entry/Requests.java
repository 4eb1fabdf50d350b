package dev.larder.cache.internal.entry;

import static dev.larder.cache.internal.support.Utf8.bytes;

import dev.larder.core.Script;
import dev.larder.core.spi.Request;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Protocol.Keyword;

/**
 * Everything but plain reads that a cache asks of Redis. Each script's file states its arguments and reply.
 *
 * <p>A request that takes a lease is never repeated: an attempt that landed late could bring back a lease that an
 * invalidation had voided. The others are harmless when they run twice or late.
 */
public final class Requests {

    /** A reply of {@link #claim}: the lease is the caller's. */
    public static final long GRANTED = 1;
    /** A reply of {@link #claim}: the lease is the caller's, and it replaced a key of the wrong type. */
    public static final long GRANTED_OVER_WRONG_TYPE = 2;
    /** A reply of {@link #claim}: an update is running. */
    public static final long MARKED = 3;

    private static final byte[] NONE = {};
    private static final Script<?> CLAIM = script("entry.lua", "leases.lua", "marks.lua", "claim.lua");
    private static final Script<?> HOLDERS = script("entry.lua", "leases.lua", "holders.lua");
    private static final Script<?> FILL = script("entry.lua", "fill.lua");
    private static final Script<?> RELEASE = script("entry.lua", "leases.lua", "release.lua");
    private static final Script<?> MARK = script("entry.lua", "marks.lua", "mark.lua");
    private static final Script<?> INVALIDATE = script("entry.lua", "marks.lua", "invalidate.lua");

    /** A key, and the token of a lease or mark on it. */
    public record Hold(Key key, String token) implements Keyed {}

    /**
     * A wish for the lease of a key in which {@code seen} was read.
     *
     * @param dueAt if the value is to stay under the lease, the highest PTTL at which it needs reloading
     */
    public record Claim(
            Key key, String token, Entry seen, @Nullable Long dueAt) implements Keyed {}

    /** An entry to store for {@code millis}. Without parts, the key is deleted instead. */
    public record Fill(Key key, String token, long millis, List<byte[]> parts) implements Keyed {
        @Override
        public int weight() {
            int weight = Keyed.super.weight();
            for (byte[] part : parts) {
                weight += part.length;
            }
            return weight;
        }
    }

    private Requests() {}

    public static Request timeToLive(Key key) {
        return Request.of(new CommandArguments(Command.PTTL).key(key));
    }

    /** Changes nothing, but is a script, and so goes unanswered by a server that has paused only its writes. */
    public static Request probe(Key key) {
        return holders(List.of(new Hold(key, "")));
    }

    /** Takes the lease of a missing key, at a fraction of a script's cost. The reply is null if the key exists. */
    public static Request claimMissing(Claim claim, Duration lease) {
        return Request.of(new CommandArguments(Command.SET)
                .key(claim.key())
                .add(Header.lease(claim.token()))
                .add(Keyword.NX)
                .add(Keyword.PX)
                .add(lease.toMillis()));
    }

    public static Request claim(List<Claim> claims, Duration lease, Layout layout) {
        return call(CLAIM, List.of(lease.toMillis(), layout.redisType()), claims, (claim, arguments) -> {
            arguments.add(bytes(claim.token()));
            arguments.add(digest(claim.seen().raw()));
            arguments.add(claim.dueAt() == null ? NONE : bytes(claim.dueAt()));
        });
    }

    public static Request holders(List<Hold> leases) {
        return call(HOLDERS, List.of(), leases, (lease, arguments) -> {}).allowRepeats();
    }

    public static Request fill(List<Fill> fills) {
        return call(FILL, List.of(), fills, (fill, arguments) -> {
                    arguments.add(bytes(fill.token()));
                    arguments.add(bytes(fill.millis()));
                    arguments.add(bytes(fill.parts().size()));
                    arguments.addAll(fill.parts());
                })
                .allowRepeats();
    }

    public static Request release(List<Hold> leases) {
        return call(RELEASE, List.of(), leases, Requests::addToken).allowRepeats();
    }

    public static Request mark(List<Hold> marks, Duration life) {
        return call(MARK, List.of(life.toMillis()), marks, Requests::addToken).allowRepeats();
    }

    /** Invalidates keys, and takes {@code writer}, if there is one, out of their marks. */
    public static Request invalidate(List<? extends Keyed> keys, @Nullable String writer) {
        return call(INVALIDATE, writer == null ? List.of() : List.of(writer), keys, (key, arguments) -> {})
                .allowRepeats();
    }

    private static <T extends Keyed> Request call(
            Script<?> script, List<Object> common, List<T> items, BiConsumer<T, List<byte[]>> addArguments) {
        List<byte[]> keys = new ArrayList<>(items.size());
        List<byte[]> arguments = new ArrayList<>();
        common.forEach(argument -> arguments.add(bytes(argument)));
        for (T item : items) {
            keys.add(item.key().getRaw());
            addArguments.accept(item, arguments);
        }
        return Request.of(script, keys, arguments);
    }

    private static void addToken(Hold hold, List<byte[]> arguments) {
        arguments.add(bytes(hold.token()));
    }

    /** SHA-1 is the one hash that scripts have. It only tells whether an entry has changed. */
    private static byte[] digest(@Nullable Object raw) {
        if (raw == null) {
            return NONE;
        }
        try {
            MessageDigest sha1 = MessageDigest.getInstance("SHA-1");
            for (Object part : raw instanceof List<?> parts ? parts : List.of(raw)) {
                sha1.update((byte[]) part);
            }
            return bytes(HexFormat.of().formatHex(sha1.digest()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-1", e);
        }
    }

    private static Script<?> script(String... files) {
        return Script.fromResources(Requests.class, List.of(files), Script.RAW);
    }
}
