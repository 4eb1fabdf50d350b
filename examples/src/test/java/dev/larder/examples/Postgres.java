package dev.larder.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One PostgreSQL server on loopback, from Debian's binaries, which ends with this JVM however that ends. */
final class Postgres {

    private static final Path INSTALLED = Path.of("/usr/lib/postgresql");
    private static final String READY = "ready";

    /** The shell waits on its input, which closes when this JVM dies. */
    private static final String SCRIPT = """
            trap '' HUP INT PIPE
            PATH=/usr/bin:/bin
            folder=$(mktemp -d /tmp/larder-postgres-XXXXXX) && cd "$folder" || exit
            "$1/initdb" -D data -U larder -A trust -E UTF8 --no-locale --no-sync &&
              "$1/pg_ctl" -D data -l log -w start </dev/null \\
                -o "-h 127.0.0.1 -p $2 -k '' -c fsync=off" && echo ready && read -r line
            cat log
            "$1/pg_ctl" -D data -m immediate stop >/dev/null 2>&1
            cd / && rm -rf "$folder"
            """;

    private static Process shell;
    private static int port;

    private Postgres() {}

    /** Returns the JDBC URL. Without the binaries it skips the test, or fails it if LARDER_REQUIRE_POSTGRES is set. */
    static synchronized String url() throws IOException {
        if (shell == null) {
            Optional<Path> binaries = binaries();
            if (System.getenv("LARDER_REQUIRE_POSTGRES") != null) {
                assertThat(binaries).as("PostgreSQL under " + INSTALLED).isPresent();
            }
            assumeTrue(binaries.isPresent(), "PostgreSQL is not installed under " + INSTALLED);
            start(binaries.orElseThrow());
        }
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=larder";
    }

    private static Optional<Path> binaries() throws IOException {
        if (!Files.isDirectory(INSTALLED)) {
            return Optional.empty();
        }
        try (Stream<Path> versions = Files.list(INSTALLED)) {
            return versions.map(version -> version.resolve("bin"))
                    .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
                    .max(Comparator.naturalOrder());
        }
    }

    private static void start(Path binaries) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) { // PostgreSQL refuses to run as root
            command.addAll(List.of("/usr/sbin/runuser", "-u", "postgres", "--"));
        }
        command.addAll(List.of("/bin/sh", "-c", SCRIPT, "postgres", binaries.toString(), String.valueOf(port)));
        Process started = new ProcessBuilder(command).redirectErrorStream(true).start();
        BufferedReader output = started.inputReader(UTF_8);
        List<String> lines = new ArrayList<>();
        assertThat(output.lines().peek(lines::add).anyMatch(READY::equals))
                .as("PostgreSQL starts: %s", lines)
                .isTrue();
        shell = started;
    }
}
