package dev.larder.inventory.internal.books;

import dev.larder.inventory.Audit;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Level;
import dev.larder.inventory.Movement;
import dev.larder.inventory.internal.books.Reader.Seen;
import dev.larder.inventory.internal.journal.StreamJournal;
import dev.larder.inventory.internal.store.Layout;
import dev.larder.inventory.internal.store.Records;
import dev.larder.inventory.internal.store.StoredItem;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One audit.
 *
 * <p>A pause does not stop confirmations, refunds or expiry, so the pages of a scan show different moments. Each page
 * says how many movements had been made; the later ones are then applied from the journal to each order and item, which
 * brings them all to the moment of the last page.
 */
public final class Auditor {

    private final String inventory;
    private final Reader reader;
    private final StreamJournal journal;

    private final Tally orders = new Tally();
    private final Map<String, Long> orderSeenAt = new HashMap<>();
    private final Map<String, Seen<StoredItem>> items = new HashMap<>();
    private final Map<String, Level> itemChanges = new HashMap<>();

    public Auditor(String inventory, Reader reader, StreamJournal journal) {
        this.inventory = inventory;
        this.reader = reader;
        this.journal = journal;
    }

    public Audit audit() {
        Seen<String> start = requireStill(reader.journalEnd());
        reader.records().map(this::requireStill).forEach(this::addRecord);
        reader.items()
                .map(this::requireStill)
                .forEach(seen -> items.put(seen.value().level().sku(), seen));
        long end = requireStill(reader.status()).movements();
        if (end > start.movements()) {
            journal.entriesAfter(start.value())
                    .filter(entry -> entry.number() > start.movements())
                    .takeWhile(entry -> entry.number() <= end)
                    .forEach(this::catchUp);
        }
        return new Audit(orderSeenAt.size(), differences());
    }

    private void addRecord(Seen<Map.Entry<byte[], byte[]>> seen) {
        byte[] field = seen.value().getKey();
        if (field[0] == Layout.ORDER) {
            String id = Layout.idOf(field);
            orders.add(Records.order(id, ByteBuffer.wrap(seen.value().getValue())));
            orderSeenAt.put(id, seen.movements());
        }
    }

    private void catchUp(JournalEntry entry) {
        String orderId = orderOf(entry.movement());
        if (orderId != null && entry.number() > orderSeenAt.getOrDefault(orderId, 0L)) {
            orders.add(entry.movement());
        }
        Map<String, Level> changes = new HashMap<>();
        entry.movement().applyTo(changes);
        changes.forEach((sku, change) -> {
            Seen<StoredItem> seen = items.get(sku);
            if (seen == null || entry.number() > seen.movements()) {
                itemChanges.merge(sku, change, Auditor::sum);
            }
        });
    }

    private List<Audit.Difference> differences() {
        Set<String> skus = new TreeSet<>(items.keySet());
        skus.addAll(orders.skus());
        List<Audit.Difference> differences = new ArrayList<>();
        for (String sku : skus) {
            Level nothing = new Level(sku, 0, 0, 0);
            Seen<StoredItem> seen = items.get(sku);
            StoredItem item = seen == null ? new StoredItem(nothing, 0, 0, 0) : seen.value();
            Level change = itemChanges.getOrDefault(sku, nothing);
            long held = orders.held(sku);
            long sold = orders.sold(sku) + item.pruned();
            Level recomputed = new Level(sku, item.stocked() + change.stocked() - held - sold, held, sold);
            Level recorded = sum(item.level(), change);
            if (!recorded.equals(recomputed)) {
                differences.add(new Audit.Difference(recorded, recomputed));
            }
        }
        return List.copyOf(differences);
    }

    private <T> Seen<T> requireStill(Seen<T> seen) {
        if (!seen.still()) {
            throw new IllegalStateException("Inventory \"" + inventory + "\" must be paused while it is audited");
        }
        return seen;
    }

    private static Level sum(Level a, Level b) {
        return new Level(a.sku(), a.available() + b.available(), a.held() + b.held(), a.sold() + b.sold());
    }

    private static @Nullable String orderOf(Movement movement) {
        if (movement instanceof Movement.Sold sold) {
            return sold.order().id();
        } else if (movement instanceof Movement.Held held) {
            return held.order().id();
        } else if (movement instanceof Movement.Released released) {
            return released.order().id();
        }
        return movement instanceof Movement.Refunded refunded
                ? refunded.refund().orderId()
                : null;
    }
}
