package dev.larder.examples.service;

import dev.larder.examples.support.Database;
import dev.larder.examples.support.Sql;
import dev.larder.inventory.Books;
import dev.larder.inventory.Item;
import dev.larder.inventory.JournalEntry;
import dev.larder.inventory.Line;
import dev.larder.inventory.Movement;
import dev.larder.inventory.Order;
import dev.larder.inventory.Refund;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The shop's own record of its sales, in SQL, which has the last word. Thread-safe, also between processes.
 *
 * <p>A sale comes here twice, from its payment and from the journal, in either order or at once. Both lock its SKUs'
 * stock rows first, so the second finds what the first decided.
 */
public final class Ledger {

    /** An order that Redis sold. It is paid unless the ledger had no stock for it. */
    record Sale(Order order, boolean paid) {}

    private static final List<String> TABLES = List.of(
            "stock (sku VARCHAR PRIMARY KEY, stocked BIGINT NOT NULL, sold BIGINT NOT NULL, CHECK (sold <= stocked))",
            "orders (id VARCHAR PRIMARY KEY, customer VARCHAR NOT NULL, paid BOOLEAN NOT NULL)",
            "order_lines (order_id VARCHAR REFERENCES orders, sku VARCHAR REFERENCES stock, quantity BIGINT NOT NULL,"
                    + " PRIMARY KEY (order_id, sku))",
            "journal (id VARCHAR PRIMARY KEY, happened TIMESTAMP WITH TIME ZONE NOT NULL, movement VARCHAR NOT NULL)");

    private static final String SALES =
            "SELECT id, customer, paid, sku, quantity FROM orders JOIN order_lines ON order_id = id";

    private final Database database;

    private Ledger(Database database) {
        this.database = database;
    }

    /** Opens the ledger. A new one starts with {@code stock}. */
    public static Ledger open(Database database, List<Item> stock) throws SQLException {
        return database.transaction(sql -> {
            for (String table : TABLES) {
                sql.update("CREATE TABLE IF NOT EXISTS " + table);
            }
            if (sql.number("SELECT COUNT(*) FROM stock") == 0) {
                for (Item item : stock) {
                    sql.update("INSERT INTO stock VALUES (?, ?, 0)", item.sku(), item.quantity());
                }
            }
            return new Ledger(database);
        });
    }

    Optional<Sale> find(String orderId) throws SQLException {
        return database.transaction(sql -> find(sql, orderId));
    }

    /** Enters a sale unless it is there already, and returns it as the ledger has it. */
    Sale enter(Order order) throws SQLException {
        return database.transaction(sql -> enter(sql, order));
    }

    /**
     * Notes a movement and enters its sale, if it is one, in one transaction. A movement that comes again changes
     * nothing.
     */
    Optional<Sale> follow(JournalEntry entry) throws SQLException {
        return database.transaction(sql -> {
            if (sql.number("SELECT COUNT(*) FROM journal WHERE id = ?", entry.id()) == 0) {
                sql.update(
                        "INSERT INTO journal VALUES (?, ?, ?)",
                        entry.id(),
                        entry.time().atOffset(ZoneOffset.UTC),
                        entry.movement().toString());
            }
            return entry.movement() instanceof Movement.Sold sold
                    ? Optional.of(enter(sql, sold.order()))
                    : Optional.empty();
        });
    }

    /** Returns the books to reconcile from. A sale that the ledger refused is in them as sold and refunded. */
    Books books() throws SQLException {
        return database.transaction(sql -> {
            Books books = new Books();
            sql.list("SELECT sku, stocked FROM stock", row -> Item.of(row.getString("sku"), row.getLong("stocked")))
                    .forEach(books::item);
            for (Sale sale : join(sql.list(SALES, Ledger::saleOfOneLine))) {
                Order order = sale.order();
                books.sale(order);
                if (!sale.paid()) {
                    books.refund(new Refund(order.id(), order.id(), order.lines(), true));
                }
            }
            return books;
        });
    }

    private static Sale enter(Sql sql, Order order) throws SQLException {
        boolean inStock = true;
        for (Line line : order.lines()) { // sorted by SKU, so two carts cannot deadlock
            long left = sql.number("SELECT stocked - sold FROM stock WHERE sku = ? FOR UPDATE", line.sku());
            inStock &= left >= line.quantity();
        }
        Optional<Sale> earlier = find(sql, order.id());
        if (earlier.isPresent()) {
            return earlier.get();
        }
        sql.update(
                "INSERT INTO orders VALUES (?, ?, ?)",
                order.id(),
                order.customer().orElseThrow(),
                inStock);
        for (Line line : order.lines()) {
            sql.update("INSERT INTO order_lines VALUES (?, ?, ?)", order.id(), line.sku(), line.quantity());
            if (inStock) {
                sql.update("UPDATE stock SET sold = sold + ? WHERE sku = ?", line.quantity(), line.sku());
            }
        }
        return new Sale(order, inStock);
    }

    private static Optional<Sale> find(Sql sql, String orderId) throws SQLException {
        return join(sql.list(SALES + " WHERE id = ?", Ledger::saleOfOneLine, orderId)).stream()
                .findFirst();
    }

    private static Sale saleOfOneLine(ResultSet row) throws SQLException {
        Order order = Order.withId(row.getString("id"))
                .customer(row.getString("customer"))
                .line(row.getString("sku"), row.getLong("quantity"));
        return new Sale(order, row.getBoolean("paid"));
    }

    private static List<Sale> join(List<Sale> lines) {
        Map<String, Sale> sales = new LinkedHashMap<>();
        for (Sale part : lines) {
            Line line = part.order().lines().get(0);
            sales.merge(
                    part.order().id(),
                    part,
                    (sale, next) -> new Sale(sale.order().line(line.sku(), line.quantity()), sale.paid()));
        }
        return List.copyOf(sales.values());
    }
}
