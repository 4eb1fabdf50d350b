package dev.larder.examples;

import dev.larder.core.ConfigFiles;
import dev.larder.examples.service.Bookkeeper;
import dev.larder.examples.service.Ledger;
import dev.larder.examples.support.Database;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.JournalConsumer;
import dev.larder.testkit.Deployment.Kind;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;

/** A process that confirms an order in Redis, runs the real bookkeeper, and stalls before it acknowledges. */
final class StallingConsumer implements JournalConsumer, AutoCloseable {

    private final Database database;
    private final Servers servers;
    private final Inventory inventory;
    private final JournalConsumer real;

    private StallingConsumer(Path config) throws SQLException {
        Settings settings = Settings.from(ConfigFiles.load(config));
        database = Database.lasting(settings, settings.server().schema());
        servers = Servers.beside(database, settings, Kind.STANDALONE);
        inventory = Inventory.open(servers.redis(), servers.own("shop"));
        real = inventory.journal().consumer(Bookkeeper.GROUP, "server");
    }

    public static void main(String[] args) throws SQLException {
        try (StallingConsumer consumer = new StallingConsumer(Path.of(args[0]))) {
            consumer.inventory.confirm(args[1]);
            Bookkeeper.start(consumer.inventory, Ledger.open(consumer.database, List.of()), consumer);
        }
    }

    /** Says what the ledger has committed, and how much of the journal is unacknowledged. */
    static String state(Path config) throws SQLException {
        try (StallingConsumer consumer = new StallingConsumer(config)) {
            return consumer.state();
        }
    }

    private String state() {
        try {
            long sold = database.transaction(sql -> sql.number("SELECT SUM(sold) FROM stock"));
            return "sold " + sold + ", lag " + lag();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public <E extends Exception> int poll(Duration wait, Handler<E> handler) throws E {
        return real.<E>poll(wait, page -> {
            handler.handle(page);
            System.out.println("committed: " + state());
            new Semaphore(0).acquireUninterruptibly();
        });
    }

    @Override
    public long lag() {
        return real.lag();
    }

    @Override
    public void close() throws SQLException {
        servers.close();
        database.close();
    }
}
