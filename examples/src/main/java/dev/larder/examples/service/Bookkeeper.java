package dev.larder.examples.service;

import dev.larder.inventory.Inventory;
import dev.larder.inventory.JournalConsumer;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Reconciliation;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the ledger and the inventory in step: the journal brings the ledger what a crash kept from it, and reconciling
 * brings Redis what it lost. Only its own thread polls the journal, once it has started; any thread may reconcile.
 */
public final class Bookkeeper implements AutoCloseable {

    /** The journal group that feeds the ledger. */
    public static final String GROUP = "ledger";

    private static final Logger LOG = LoggerFactory.getLogger(Bookkeeper.class);
    private static final Duration POLL = Duration.ofMillis(100);

    private final Inventory inventory;
    private final Ledger ledger;
    private final JournalConsumer journal;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Thread thread = new Thread(this::followUntilClosed, "bookkeeper");

    private Bookkeeper(Inventory inventory, Ledger ledger, JournalConsumer journal) {
        this.inventory = inventory;
        this.ledger = ledger;
        this.journal = journal;
    }

    /** Catches up both ways, since Redis may be new or may have lost sales while nobody watched, and then follows. */
    public static Bookkeeper start(Inventory inventory, Ledger ledger, JournalConsumer journal) throws SQLException {
        Bookkeeper bookkeeper = new Bookkeeper(inventory, ledger, journal);
        int followed;
        do {
            followed = journal.poll(Duration.ZERO, bookkeeper::follow);
        } while (followed > 0);
        bookkeeper.reconcile();
        bookkeeper.thread.start();
        return bookkeeper;
    }

    /** Sets the inventory right from the ledger. It is halted meanwhile. */
    synchronized Reconciliation reconcile() throws SQLException {
        return inventory.reconcile(ledger.books());
    }

    /** Returns how many movements the ledger has yet to acknowledge. */
    long lag() {
        return inventory.journal().lag(GROUP);
    }

    /** The page is acknowledged after this returns, so a crash in between brings it again. */
    private void follow(List<JournalEntry> page) throws SQLException {
        boolean oversold = false;
        for (JournalEntry entry : page) {
            oversold |= ledger.follow(entry).filter(sale -> !sale.paid()).isPresent();
        }
        if (oversold) {
            reconcile(); // Redis sold what was not there, so it has lost an earlier sale
        }
    }

    private void followUntilClosed() {
        while (closed.getCount() > 0) {
            try {
                journal.poll(POLL, this::follow);
            } catch (SQLException | RuntimeException e) {
                pauseAfter(e);
            }
        }
    }

    private void pauseAfter(Exception failure) {
        try {
            if (!closed.await(1, TimeUnit.SECONDS)) {
                LOG.warn("The ledger cannot follow the journal, and tries again: {}", failure.toString());
            }
        } catch (InterruptedException e) {
            closed.countDown();
        }
    }

    /** Waits for the page in hand. It does not interrupt, which would close an H2 file. */
    @Override
    public void close() {
        closed.countDown();
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
