package dev.larder.benchmarks.rows;

import dev.larder.benchmarks.harness.Row;
import java.util.List;
import java.util.stream.Stream;

/** Every row. */
public final class Catalogue {

    private Catalogue() {}

    /** Returns the rows that have a target. */
    public static List<Row> headline() {
        return Stream.of(CommandRows.headline(), CacheRows.headline(), InventoryRows.headline(), NodeRows.headline())
                .flatMap(List::stream)
                .toList();
    }

    /** Returns the rows for the other features, and for other sizes. */
    public static List<Row> wide() {
        return Stream.of(CommandRows.wide(), CacheRows.wide(), InventoryRows.wide())
                .flatMap(List::stream)
                .toList();
    }

    public static List<Row> all() {
        return Stream.concat(headline().stream(), wide().stream()).toList();
    }

    public static Row row(String id) {
        return all().stream().filter(row -> row.id().equals(id)).findFirst().orElseThrow();
    }
}
