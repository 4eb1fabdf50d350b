package dev.larder.examples;

import dev.larder.core.Redis;
import dev.larder.examples.support.Report;
import dev.larder.examples.support.Runner;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.testkit.RedisServer;
import java.util.stream.IntStream;

/** What survives {@code kill -9}. It kills servers, so it always starts its own. */
public final class Persistence {

    private static final int BATCH = 100;

    private Persistence() {}

    public static void main(String[] args) {
        Runner.launch(Persistence::run, args);
    }

    static void run(Settings settings, Report report) {
        report.line("Each of three local servers gets two batches of %d keys, is killed, and is restarted.", BATCH);

        long nothing = survivors(settings, false);
        report.row("Nothing", "%d keys survive", nothing);

        long snapshot = survivors(settings, true);
        report.row("RDB", "%d keys survive, with a snapshot between the batches", snapshot);

        long log = survivors(settings, false, "--appendonly", "yes", "--appendfsync", "always");
        report.row("AOF", "%d keys survive, with appendfsync always", log);

        report.check(
                "only the append-only file keeps every write", nothing == 0 && snapshot == BATCH && log == 2 * BATCH);
    }

    private static long survivors(Settings settings, boolean snapshot, String... redisArgs) {
        try (RedisServer server = RedisServer.start(redisArgs);
                Redis redis = Redis.connect(Servers.local(settings, server.address()))) {
            write(redis, "first:");
            if (snapshot) {
                redis.save();
            }
            write(redis, "second:");
            server.kill();
            server.restart();
            return redis.dbSize(); // the same client: it reconnects by itself
        }
    }

    private static void write(Redis redis, String prefix) {
        IntStream.range(0, BATCH).forEach(i -> redis.set(prefix + i, "paid"));
    }
}
