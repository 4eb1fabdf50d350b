package dev.larder.inventory.internal.store;

import dev.larder.inventory.Item;
import dev.larder.inventory.Level;
import java.nio.ByteBuffer;

/**
 * A value of the stock hash.
 *
 * @param stocked the stock put in, counted apart from the level so that an audit can compare them
 * @param pruned the sold units whose order records are gone
 * @param limit the limit per customer, or 0
 */
public record StoredItem(Level level, long stocked, long pruned, long limit) {

    /** Returns {@code item} with some of its units out, and none of their records pruned. */
    public static StoredItem of(Item item, long held, long sold) {
        Level level = new Level(item.sku(), item.quantity() - held - sold, held, sold);
        return new StoredItem(level, item.quantity(), 0, item.limit().orElse(0));
    }

    public static StoredItem decode(String sku, byte[] value) {
        ByteBuffer in = ByteBuffer.wrap(value);
        Level level = new Level(sku, Layout.number(in), Layout.number(in), Layout.number(in));
        return new StoredItem(level, Layout.number(in), Layout.number(in), Layout.number(in));
    }

    @SuppressWarnings("LongDoubleConversion") // The limits keep every count exact.
    public byte[] encode() {
        return Layout.numbers(level.available(), level.held(), level.sold(), stocked, pruned, limit);
    }
}
