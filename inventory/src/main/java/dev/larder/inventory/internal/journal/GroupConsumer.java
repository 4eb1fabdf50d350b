package dev.larder.inventory.internal.journal;

import dev.larder.inventory.JournalConsumer;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.internal.store.StreamEntry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Polls instead of blocking in Redis, since only a script can check that a page is replicated, and expire holds. */
record GroupConsumer(StreamJournal journal, String group, String name) implements JournalConsumer {

    private static final long INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    @Override
    public <E extends Exception> int poll(Duration wait, Handler<E> handler) throws E {
        long start = System.nanoTime();
        long patience = TimeUnit.NANOSECONDS.convert(wait);
        while (!Thread.currentThread().isInterrupted()) {
            List<StreamEntry> page = journal.take(group, name);
            if (page.isEmpty()) {
                long waited = System.nanoTime() - start;
                if (waited >= patience) {
                    break;
                }
                LockSupport.parkNanos(Math.min(patience - waited, INTERVAL_NANOS));
                continue;
            }
            List<JournalEntry> movements = StreamJournal.movements(page);
            if (!movements.isEmpty()) {
                handler.handle(movements);
                journal.acknowledge(group, page);
                return movements.size();
            }
            journal.acknowledge(group, page);
        }
        return 0;
    }

    @Override
    public long lag() {
        return journal.lag(group);
    }
}
