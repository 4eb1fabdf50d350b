package dev.larder.sharding.internal.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.sharding.Shard;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * Redis Cluster's slots, shared out by weighted rendezvous hashing.
 *
 * <p>For each slot, each shard draws a uniform number {@code u} from a hash of its name and the slot, and the highest
 * {@code weight / -ln(u)} wins. That is a race of exponential clocks, so a shard wins in proportion to its weight. A
 * score depends on no other shard, so a change to one shard moves slots only to it or from it. {@code StrictMath}
 * gives the same bits on every JVM. The rings' MurmurHash2 would not do here: its draws for similar names correlate.
 */
public final class SlotTable extends Placement {

    private final int[] owners = new int[Slots.COUNT];

    /** Builds the table. */
    public SlotTable(List<Shard> shards) {
        super(shards);
        List<String> names = shards.stream().map(SlotTable::nameOf).toList();
        double[] best = new double[Slots.COUNT];
        IntStream.range(0, shards.size())
                .boxed()
                .sorted(Comparator.comparing(names::get)) // So that a tie does not depend on the list's order.
                .forEachOrdered(i -> compete(i, names.get(i), shards.get(i).weight(), best));
    }

    private static String nameOf(Shard shard) {
        if (shard.name() == null) {
            throw new IllegalArgumentException("the slots strategy needs a name for every shard");
        }
        return shard.name();
    }

    private void compete(int shard, String name, int weight, double[] best) {
        byte[] text = name.getBytes(UTF_8);
        byte[] label = Arrays.copyOf(text, text.length + 2);
        for (int slot = 0; slot < Slots.COUNT; slot++) {
            label[text.length] = (byte) (slot >>> 8);
            label[text.length + 1] = (byte) slot;
            double u = ((MurmurHash3.hash128x64(label)[0] >>> 12) + 0.5) * 0x1p-52;
            double score = weight / -StrictMath.log(u);
            if (score > best[slot]) {
                best[slot] = score;
                owners[slot] = shard;
            }
        }
    }

    @Override
    int place(byte[] key) {
        return owners[Slots.of(key)];
    }

    @Override
    boolean dependsOnOrder() {
        return false;
    }

    @Override
    public String id() {
        return "slots";
    }
}
