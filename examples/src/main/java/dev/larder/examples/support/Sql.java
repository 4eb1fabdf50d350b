package dev.larder.examples.support;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs statements on one connection. Values always go as parameters, so text stays text. */
public final class Sql {

    /** Reads the current row. */
    @FunctionalInterface
    public interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;

    Sql(Connection connection) {
        this.connection = connection;
    }

    /** Returns every row of a query. */
    public <T> List<T> list(String query, Row<T> reader, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query);
                ResultSet rows = bind(statement, values).executeQuery()) {
            List<T> results = new ArrayList<>();
            while (rows.next()) {
                results.add(reader.read(rows));
            }
            return List.copyOf(results);
        }
    }

    /** Returns the first row of a query. */
    public <T> Optional<T> first(String query, Row<T> reader, Object... values) throws SQLException {
        return list(query, reader, values).stream().findFirst();
    }

    /** Returns the number that a query such as {@code SELECT COUNT(*)} gives. */
    public long number(String query, Object... values) throws SQLException {
        return first(query, row -> row.getLong(1), values).orElseThrow();
    }

    /** Runs any other statement, and returns how many rows it changed. */
    public int update(String change, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(change)) {
            return bind(statement, values).executeUpdate();
        }
    }

    /** Inserts a row, and returns the {@code id} that the database gave it. */
    public long insert(String insert, Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(insert, new String[] {"id"})) {
            bind(statement, values).executeUpdate();
            try (ResultSet keys = statement.getGeneratedKeys()) {
                keys.next();
                return keys.getLong(1);
            }
        }
    }

    private static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }
}
