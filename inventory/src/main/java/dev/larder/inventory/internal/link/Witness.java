package dev.larder.inventory.internal.link;

import dev.larder.inventory.internal.store.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * What one client knows of one inventory that Redis might not: how far it had got, and which attempts are abandoned.
 * Every call carries both. Any thread may use it.
 *
 * <p>A mark is the highest acknowledged sequence number of an epoch; a server that has not reached it has gone back in
 * time. A mark of another epoch is dropped only when a call that carried it is acknowledged, since the new mark then
 * vouches for it. A late reply from a deposed primary can therefore add a second mark, but never replace the first.
 *
 * <p>The generation is a fencing token. It rises when an attempt is abandoned, and a script that has seen a generation
 * turns away the client's earlier ones, so no abandoned attempt can run after a later answer.
 */
public final class Witness {

    private final byte[] fence = Layout.field(Layout.FENCE, UUID.randomUUID().toString());
    private final AtomicLong generation = new AtomicLong();
    private final AtomicReference<List<Mark>> marks = new AtomicReference<>(List.of());

    record Mark(double epoch, double sequence) {}

    byte[] fence() {
        return fence;
    }

    long generation() {
        return generation.get();
    }

    /** Fences off the attempts of generation {@code used} and earlier. */
    void abandon(long used) {
        generation.compareAndSet(used, used + 1);
    }

    List<Mark> marks() {
        return Objects.requireNonNull(marks.get());
    }

    void acknowledge(List<Mark> carried, Mark reached) {
        if (reached.sequence() > 0) {
            marks.updateAndGet(known -> merge(known, carried, reached));
        }
    }

    private static List<Mark> merge(List<Mark> known, List<Mark> carried, Mark reached) {
        List<Mark> merged = new ArrayList<>(1);
        Mark highest = reached;
        for (Mark mark : known) {
            if (mark.epoch() == reached.epoch()) {
                highest = mark.sequence() > reached.sequence() ? mark : reached;
            } else if (!carried.contains(mark)) {
                merged.add(mark);
            }
        }
        merged.add(highest);
        return merged;
    }
}
