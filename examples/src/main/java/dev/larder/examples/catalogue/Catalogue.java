package dev.larder.examples.catalogue;

import dev.larder.examples.support.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;

/** The products table, which knows nothing of the cache in front of it. Thread-safe. */
public final class Catalogue {

    private static final List<String> KINDS = List.of("Phone", "Console", "Kettle", "Lamp", "Camera");

    private final Database database;
    private final LongAdder reads = new LongAdder();

    private Catalogue(Database database) {
        this.database = database;
    }

    /** Opens the table. A new one gets made-up products, with ids from 1 to {@code products}. */
    public static Catalogue open(Database database, int products) throws SQLException {
        return database.transaction(sql -> {
            sql.update("""
                    CREATE TABLE IF NOT EXISTS products (
                      id BIGINT PRIMARY KEY,
                      sku VARCHAR NOT NULL UNIQUE,
                      name VARCHAR NOT NULL,
                      price_cents BIGINT NOT NULL)""");
            if (sql.number("SELECT COUNT(*) FROM products") == 0) {
                for (int id = 1; id <= products; id++) {
                    String name = KINDS.get((id - 1) % KINDS.size()) + " " + id;
                    sql.update("INSERT INTO products VALUES (?, ?, ?, ?)", id, "sku-" + id, name, 6899 + 100 * id);
                }
            }
            return new Catalogue(database);
        });
    }

    /** Reads one product. */
    public Optional<Product> find(long id) throws SQLException {
        reads.increment();
        return database.transaction(sql -> sql.first("SELECT * FROM products WHERE id = ?", Catalogue::product, id));
    }

    /** Reads every product. */
    public List<Product> all() throws SQLException {
        return database.transaction(sql -> sql.list("SELECT * FROM products ORDER BY id", Catalogue::product));
    }

    /** Commits a new price. */
    public void setPrice(long id, long cents) throws SQLException {
        database.transaction(sql -> sql.update("UPDATE products SET price_cents = ? WHERE id = ?", cents, id));
    }

    /** Returns how often {@link #find} was called. */
    public long reads() {
        return reads.sum();
    }

    private static Product product(ResultSet row) throws SQLException {
        return new Product(row.getLong("id"), row.getString("sku"), row.getString("name"), row.getLong("price_cents"));
    }
}
