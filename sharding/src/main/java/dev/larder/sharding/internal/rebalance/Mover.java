package dev.larder.sharding.internal.rebalance;

import static dev.larder.sharding.internal.rebalance.Server.command;
import static java.util.stream.Collectors.groupingBy;

import dev.larder.sharding.RebalanceException;
import dev.larder.sharding.StrayKey;
import dev.larder.sharding.internal.layout.KeyText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Takes every key that is not on its new shard there: dump, restore, and only then delete.
 *
 * <p>It keeps no state but the keys themselves, which is why a run can be killed and repeated: the worst that it leaves
 * is an equal copy on both shards. Values pass through this process, so shards need not reach each other.
 */
final class Mover {

    private static final long BATCH_BYTES = 4L << 20;

    private final Fleet fleet;
    private final IntConsumer onMoved;
    private final Map<Server, Receiver> receivers = new HashMap<>();
    private final Findings conflicts = new Findings();

    Mover(Fleet fleet, Duration timeout, IntConsumer onMoved) {
        this.fleet = fleet;
        this.onMoved = onMoved;
        fleet.servers().forEach(server -> receivers.put(server, new Receiver(server, timeout)));
    }

    /** Moves what it can, and then throws if any key had another value on its new shard. */
    void run(Runnable betweenPages) {
        for (Server source : fleet.servers()) {
            source.scan(keys -> {
                moveStrangers(source, keys);
                betweenPages.run();
            });
        }
        conflicts.describe(Twins.CONFLICT).ifPresent(message -> {
            throw new RebalanceException(message);
        });
    }

    private void moveStrangers(Server source, List<byte[]> keys) {
        List<Parcel> parcels = new ArrayList<>();
        for (byte[] key : keys) {
            Server target = fleet.choose(fleet.newHomes(key), key);
            if (!target.equals(source)) {
                parcels.add(new Parcel(key, target));
            }
        }
        List<Object> sizes = source.callEach(parcels, parcel -> command(Command.MEMORY, "USAGE", parcel.key));
        int start = 0;
        long bytes = 0;
        for (int i = 0; i < parcels.size(); i++) {
            parcels.get(i).size = sizes.get(i) instanceof Long size ? size : 0;
            if (i > start && bytes + parcels.get(i).size > BATCH_BYTES) {
                move(source, parcels.subList(start, i));
                start = i;
                bytes = 0;
            }
            bytes += parcels.get(i).size;
        }
        move(source, parcels.subList(start, parcels.size()));
    }

    private void move(Server source, List<Parcel> parcels) {
        if (parcels.isEmpty()) {
            return;
        }
        List<Object> dumps = source.callEach(parcels, parcel -> command(Command.DUMP, parcel.key));
        List<Object> lives = source.callEach(parcels, parcel -> command(Command.PTTL, parcel.key));
        List<Copy> copies = new ArrayList<>();
        for (int i = 0; i < parcels.size(); i++) {
            long life = (Long) lives.get(i);
            // PTTL says -1 for no expiry, which RESTORE calls 0; its own 0 and -2 mean that the key has expired.
            if (dumps.get(i) instanceof byte[] dump && (life > 0 || life == -1)) {
                copies.add(new Copy(parcels.get(i), dump, Math.max(0, life)));
            }
        }
        CommandArguments unlink = command(Command.UNLINK);
        copies.stream()
                .collect(groupingBy(copy -> copy.parcel.target))
                .forEach((target, batch) -> deliver(source, target, batch).forEach(unlink::add));
        if (unlink.size() > 1) {
            source.call(unlink);
            onMoved.accept(unlink.size() - 1);
        }
    }

    /** Returns the keys that the target now has safely. */
    private List<byte[]> deliver(Server source, Server target, List<Copy> batch) {
        Receiver receiver = Objects.requireNonNull(receivers.get(target));
        receiver.requireRoomFor(
                batch.stream().mapToLong(copy -> copy.parcel.size).sum());
        List<Object> replies = restore(target, batch);
        List<byte[]> delivered = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            Copy copy = batch.get(i);
            if (!(replies.get(i) instanceof JedisDataException refusal) || reconcile(source, copy, refusal)) {
                delivered.add(copy.parcel.key);
            }
        }
        receiver.awaitReplica();
        return delivered;
    }

    private static List<Object> restore(Server target, List<Copy> batch) {
        try {
            return target.tryEach(batch, Copy::restore);
        } catch (RebalanceException e) {
            if (batch.size() > 1 || batch.get(0).dump.length < BATCH_BYTES) {
                throw e;
            }
            throw new RebalanceException(
                    e.getMessage() + " It was taking the key " + KeyText.quote(batch.get(0).parcel.key) + " of "
                            + batch.get(0).dump.length + " bytes, which may need a longer timeout, or a higher"
                            + " proto-max-bulk-len and client-query-buffer-limit.",
                    e);
        }
    }

    /** Deals with a refused restore, and returns whether the source's copy may go. */
    private boolean reconcile(Server source, Copy copy, JedisDataException refusal) {
        byte[] key = copy.parcel.key;
        Server target = copy.parcel.target;
        if (!String.valueOf(refusal.getMessage()).startsWith("BUSYKEY")) {
            throw new RebalanceException(
                    target + " did not take the key " + KeyText.quote(key) + ": " + refusal.getMessage(), refusal);
        }
        Twins twins = new Twins(source, target, key);
        if (twins.areEqual()) {
            if (fleet.oldHomes(key).include(source)) {
                target.call(
                        copy.restore().add("REPLACE")); // The copy that was in use has the time to live that counts.
            }
            return true;
        }
        if (twins.bothExist()) {
            conflicts.add(new StrayKey(key, source.name(), target.name()).toString());
        } else {
            move(source, List.of(copy.parcel)); // One of the two has just expired.
        }
        return false;
    }

    /** A key on its way. */
    private static final class Parcel {
        final byte[] key;
        final Server target;
        long size;

        Parcel(byte[] key, Server target) {
            this.key = key;
            this.target = target;
        }
    }

    /** A key's value. Its time to live is relative, so the servers' clocks need not agree. */
    private static final class Copy {
        final Parcel parcel;
        final byte[] dump;
        final long millisToLive;

        Copy(Parcel parcel, byte[] dump, long millisToLive) {
            this.parcel = parcel;
            this.dump = dump;
            this.millisToLive = millisToLive;
        }

        CommandArguments restore() {
            Rawable uncopied = () -> dump;
            return new CommandArguments(Command.RESTORE)
                    .add(parcel.key)
                    .add(millisToLive)
                    .add(uncopied);
        }
    }
}
