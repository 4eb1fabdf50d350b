package dev.larder.examples.support;

import com.zaxxer.hikari.HikariDataSource;
import dev.larder.core.SettingsException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A schema of the example's own, in H2 or PostgreSQL, and a pool of connections to it. Thread-safe. */
public final class Database implements AutoCloseable {

    /** The body of a transaction. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Sql sql) throws SQLException;
    }

    private static final long CONNECTION_WAIT_MILLIS = 10_000;

    private final HikariDataSource pool = new HikariDataSource();
    private final String schema;
    private final boolean temporary;
    private final String id;

    private Database(Settings.Jdbc jdbc, String schema, boolean temporary) throws SQLException {
        this.schema = schema;
        this.temporary = temporary;
        pool.setJdbcUrl(jdbc.url().orElse("jdbc:h2:mem:" + schema + ";DB_CLOSE_ON_EXIT=FALSE;LOCK_TIMEOUT=10000"));
        jdbc.user().ifPresent(pool::setUsername);
        jdbc.password().ifPresent(pool::setPassword);
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        pool.setConnectionTimeout(CONNECTION_WAIT_MILLIS);
        try {
            id = transaction(false, this::claim);
        } catch (SQLException | RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    /** Creates a schema with a random name, which is dropped on closing. */
    public static Database temporary(Settings settings) throws SQLException {
        return new Database(settings.database(), "example_" + Servers.newId(), true);
    }

    /** Creates a schema that stays, or opens the one that an earlier run created. Temporary if no URL is set. */
    public static Database lasting(Settings settings, String schema) throws SQLException {
        return settings.database().url().isPresent()
                ? new Database(settings.database(), schema, false)
                : temporary(settings);
    }

    /** Commits what {@code work} does, or rolls it back if it throws. */
    public <T> T transaction(Work<T> work) throws SQLException {
        return transaction(true, work);
    }

    private <T> T transaction(boolean inSchema, Work<T> work) throws SQLException {
        try (Connection connection = pool.getConnection()) { // the pool rolls back what is not committed
            if (inSchema) {
                connection.setSchema(schema);
            }
            connection.setAutoCommit(false);
            T result = work.run(new Sql(connection));
            connection.commit();
            return result;
        }
    }

    /** A table named larder_example marks a schema as an example's, and holds its id. */
    private String claim(Sql sql) throws SQLException {
        if (!temporary && pool.getJdbcUrl().startsWith("jdbc:h2:")) {
            sql.update("SET WRITE_DELAY 0"); // or a crash loses H2's latest commits
        }
        if (sql.number("SELECT COUNT(*) FROM information_schema.schemata WHERE schema_name = ?", schema) == 0) {
            sql.update("CREATE SCHEMA " + quotedSchema());
            sql.update("CREATE TABLE " + quotedSchema() + ".larder_example AS SELECT '" + Servers.newId() + "' AS id");
        }
        String marks = "SELECT COUNT(*) FROM information_schema.tables"
                + " WHERE table_schema = ? AND LOWER(table_name) = 'larder_example'";
        if (sql.number(marks, schema) == 0) {
            throw new SettingsException(List.of("The schema " + schema
                    + " exists and was not made by this example; set another larder.examples.server.schema"));
        }
        return sql.first("SELECT id FROM " + quotedSchema() + ".larder_example", row -> row.getString(1))
                .orElseThrow();
    }

    private String quotedSchema() {
        return '"' + schema + '"';
    }

    String id() {
        return id;
    }

    boolean isTemporary() {
        return temporary;
    }

    @Override
    public String toString() {
        return (pool.getJdbcUrl().startsWith("jdbc:h2:") ? "H2, " : "PostgreSQL, ")
                + (temporary ? "in a schema for this run" : "in the schema " + schema);
    }

    @Override
    public void close() throws SQLException {
        try (pool) {
            Thread.interrupted(); // Ctrl-C has ended the example, and must not end its clean-up
            if (temporary) {
                transaction(false, sql -> sql.update("DROP SCHEMA " + quotedSchema() + " CASCADE"));
            }
        }
    }
}
