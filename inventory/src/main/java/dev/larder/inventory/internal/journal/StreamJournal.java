package dev.larder.inventory.internal.journal;

import dev.larder.inventory.Journal;
import dev.larder.inventory.JournalConsumer;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.internal.link.Arguments;
import dev.larder.inventory.internal.link.Calls;
import dev.larder.inventory.internal.store.Checks;
import dev.larder.inventory.internal.store.Layout;
import dev.larder.inventory.internal.store.Scripts;
import dev.larder.inventory.internal.store.StreamEntry;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The Java half of journal.lua. */
public final class StreamJournal implements Journal {

    private final Calls calls;
    private final Duration takeoverAfter;

    public StreamJournal(Calls calls, Duration takeoverAfter) {
        this.calls = calls;
        this.takeoverAfter = takeoverAfter;
    }

    @Override
    public JournalConsumer consumer(String group, String name) {
        Checks.text("consumer name", name);
        calls.write(Scripts.JOURNAL, Arguments.of("join", checked(group)));
        return new GroupConsumer(this, group, name);
    }

    @Override
    public long lag(String group) {
        return (Long)
                calls.read(Scripts.JOURNAL, Arguments.of("lag", checked(group))).get(0);
    }

    @Override
    public void removeGroup(String group) {
        calls.read(Scripts.JOURNAL, Arguments.of("leave", checked(group)));
    }

    @Override
    public Stream<JournalEntry> entries() {
        return entriesAfter("0");
    }

    /** Returns the movements of the stream entries that follow {@code streamId}. */
    public Stream<JournalEntry> entriesAfter(String streamId) {
        return Stream.iterate(
                        page(Arguments.of("range", streamId)),
                        page -> !page.isEmpty(),
                        page -> page(
                                Arguments.of("range", page.get(page.size() - 1).id())))
                .flatMap(page -> movements(page).stream());
    }

    List<StreamEntry> take(String group, String consumer) {
        return page(Arguments.of("take", group, consumer, Long.toString(takeoverAfter.toMillis())));
    }

    void acknowledge(String group, List<StreamEntry> page) {
        List<byte[]> ids = page.stream().map(entry -> Layout.bytes(entry.id())).toList();
        calls.read(Scripts.JOURNAL, Arguments.of("acknowledge", group).plus(ids));
    }

    static List<JournalEntry> movements(List<StreamEntry> page) {
        return page.stream().flatMap(entry -> entry.movements().stream()).toList();
    }

    private List<StreamEntry> page(Arguments arguments) {
        List<?> entries = (List<?>) calls.write(Scripts.JOURNAL, arguments).get(0);
        return entries.stream()
                .map(entry -> StreamEntry.decode((List<?>) entry))
                .toList();
    }

    private static String checked(String group) {
        return Checks.text("journal group", group);
    }
}
