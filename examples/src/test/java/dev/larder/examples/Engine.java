package dev.larder.examples;

import java.io.IOException;
import java.nio.file.Path;

/** The databases that the examples run on. */
enum Engine {
    H2,
    POSTGRESQL;

    /** Returns the URL of a database that outlives a process. */
    String url(Path folder) throws IOException {
        return this == H2 ? "jdbc:h2:" + folder.resolve("shop") + ";LOCK_TIMEOUT=30000" : Postgres.url();
    }
}
