package dev.larder.inventory.internal.store;

import dev.larder.inventory.Item;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Movement;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One entry of the journal's stream, which holds all the movements of one script call, and perhaps none. */
public record StreamEntry(String id, List<JournalEntry> movements) {

    private static final char NOTE = '-';

    /** Decodes an entry as {@code XRANGE} gives it. */
    public static StreamEntry decode(List<?> entry) {
        ByteBuffer in = ByteBuffer.wrap((byte[]) ((List<?>) entry.get(1)).get(1));
        long epoch = Layout.number(in);
        long number = Layout.number(in);
        Instant time = Instant.ofEpochMilli(Layout.number(in));
        in.position(in.position() + Double.BYTES); // How long it is kept matters only to the scripts.
        List<JournalEntry> movements = new ArrayList<>();
        while (in.hasRemaining()) {
            char kind = (char) in.get();
            int subjectSize = Short.toUnsignedInt(in.getShort());
            int bodySize = Short.toUnsignedInt(in.getShort());
            byte[] subject = Layout.take(in, subjectSize);
            byte[] body = Layout.take(in, bodySize);
            if (kind != NOTE) {
                number++;
                movements.add(new JournalEntry(epoch + "-" + number, number, time, movement(kind, subject, body)));
            }
        }
        return new StreamEntry(Layout.text((byte[]) entry.get(0)), movements);
    }

    private static Movement movement(char kind, byte[] subject, byte[] body) {
        ByteBuffer in = ByteBuffer.wrap(body);
        return switch (kind) {
            case 'S', 'P' -> new Movement.Sold(Records.cart(Layout.idOf(subject), in), kind == 'P');
            case 'H' -> new Movement.Held(Records.cart(Layout.idOf(subject), in));
            case 'C', 'E' -> new Movement.Released(Records.cart(Layout.idOf(subject), in), kind == 'E');
            case 'R', 'W' -> new Movement.Refunded(Records.refund(Layout.idOf(subject), kind, in));
            case 'A' -> adjustment(Layout.idOf(subject), in);
            case 'D', 'L', 'B' -> ofItem(kind, StoredItem.decode(Layout.text(subject), body));
            default -> throw new IllegalStateException("The journal has a movement of unknown kind '" + kind + "'");
        };
    }

    private static Movement adjustment(String id, ByteBuffer body) {
        body.position(Short.BYTES + 1); // No party, and one line.
        return new Movement.Adjusted(id, Layout.sizedText(body), Layout.number(body));
    }

    private static Movement ofItem(char kind, StoredItem stored) {
        String sku = stored.level().sku();
        return switch (kind) {
            case 'D' -> {
                Item item = Item.of(sku, stored.stocked());
                yield new Movement.Defined(stored.limit() > 0 ? item.limitPerCustomer(stored.limit()) : item);
            }
            case 'L' -> new Movement.Limited(sku, stored.limit());
            default -> new Movement.Reconciled(stored.level());
        };
    }
}
