package dev.larder.inventory.internal.books;

import dev.larder.inventory.Level;
import dev.larder.inventory.SaleStatus;
import dev.larder.inventory.SaleStatus.State;
import dev.larder.inventory.internal.link.Arguments;
import dev.larder.inventory.internal.link.Calls;
import dev.larder.inventory.internal.store.Layout;
import dev.larder.inventory.internal.store.Pages;
import dev.larder.inventory.internal.store.Scripts;
import dev.larder.inventory.internal.store.StoredItem;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** The Java half of read.lua. */
public final class Reader {

    private static final String NO_CURSOR = "0";

    private final Calls calls;

    /**
     * Something read, and how the inventory stood at that moment.
     *
     * @param still whether it was paused or halted, so that nothing was being pruned
     * @param movements how many movements had been made
     */
    public record Seen<T>(T value, boolean still, long movements) {
        <U> Seen<U> with(U other) {
            return new Seen<>(other, still, movements);
        }
    }

    public Reader(Calls calls) {
        this.calls = calls;
    }

    public Map<String, Level> levels(Collection<String> skus) {
        Map<String, Level> levels = new LinkedHashMap<>();
        for (List<String> page : Pages.of(skus)) {
            List<?> answers = calls.read(Scripts.READ, Arguments.of("levels").withSkus(page));
            for (int i = 0; i < page.size(); i++) {
                byte[] item = (byte[]) answers.get(1 + i);
                if (item.length > 0) {
                    levels.put(page.get(i), StoredItem.decode(page.get(i), item).level());
                }
            }
        }
        return Collections.unmodifiableMap(levels);
    }

    public Seen<SaleStatus> status() {
        return status(calls.read(Scripts.READ, Arguments.of("levels")));
    }

    /** Returns the id of the newest entry of the journal's stream. */
    Seen<String> journalEnd() {
        List<?> answers = calls.read(Scripts.READ, Arguments.of("journal-end"));
        return status(answers).with(Layout.text((byte[]) answers.get(1)));
    }

    public Stream<Seen<StoredItem>> items() {
        return scan("items", (field, value) -> StoredItem.decode(Layout.text(field), value));
    }

    /** Returns the fields and values of the records hash. */
    Stream<Seen<Map.Entry<byte[], byte[]>>> records() {
        return scan("records", Map::entry);
    }

    /** Gives each field once, though HSCAN may not. */
    private <T> Stream<Seen<T>> scan(String hash, BiFunction<byte[], byte[], T> decoder) {
        Set<ByteBuffer> given = new HashSet<>();
        return Stream.<List<?>>iterate(page(hash, NO_CURSOR), Objects::nonNull, previous -> {
                    String cursor = Layout.text((byte[]) previous.get(1));
                    return cursor.equals(NO_CURSOR) ? null : page(hash, cursor);
                })
                .flatMap(answers -> {
                    Seen<SaleStatus> moment = status(answers);
                    List<?> found = (List<?>) answers.get(2);
                    List<Seen<T>> fresh = new ArrayList<>();
                    for (int i = 0; i < found.size(); i += 2) {
                        byte[] field = (byte[]) found.get(i);
                        if (field.length > 0 && given.add(ByteBuffer.wrap(field))) {
                            fresh.add(moment.with(decoder.apply(field, (byte[]) found.get(i + 1))));
                        }
                    }
                    return fresh.stream();
                });
    }

    private List<?> page(String hash, String cursor) {
        return calls.read(Scripts.READ, Arguments.of(hash, cursor));
    }

    private static Seen<SaleStatus> status(List<?> answers) {
        ByteBuffer in = ByteBuffer.wrap((byte[]) answers.get(0));
        boolean paused = in.get() == 1;
        boolean halted = in.get() == 1;
        double now = in.getDouble();
        double opens = in.getDouble();
        double closes = in.getDouble();
        State state;
        if (halted) {
            state = State.HALTED;
        } else if (now >= closes) {
            state = State.CLOSED;
        } else if (paused) {
            state = State.PAUSED;
        } else {
            state = now < opens ? State.NOT_OPEN_YET : State.ON_SALE;
        }
        return new Seen<>(new SaleStatus(state, time(opens), time(closes)), paused || halted, Layout.number(in));
    }

    private static Optional<Instant> time(double millis) {
        return Double.isInfinite(millis) ? Optional.empty() : Optional.of(Instant.ofEpochMilli((long) millis));
    }
}
