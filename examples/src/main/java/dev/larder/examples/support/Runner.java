package dev.larder.examples.support;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.larder.core.ConfigFiles;
import dev.larder.core.SettingsException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import redis.clients.jedis.exceptions.JedisException;

/** An example's command line. The exit status is 0, or 1 if a check or a server failed, or 2 for bad settings. */
@Command(name = "EXAMPLE")
public final class Runner implements Callable<Integer> {

    private static final int CLEAN_UP_SECONDS = 15;

    @Option(
            names = "--config",
            defaultValue = "${sys:config.file}",
            description = "A .conf, .json or .properties file. The default is -Dconfig.file.")
    private @Nullable Path file;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private final Example example;
    private final PrintWriter out;
    private final PrintWriter err;

    private Runner(Example example, PrintWriter out, PrintWriter err) {
        this.example = example;
        this.out = out;
        this.err = err;
    }

    /** Runs an example as a program, which Ctrl-C interrupts. Ends the JVM if it fails. */
    public static void launch(Example example, String[] args) {
        CountDownLatch ended = new CountDownLatch(1);
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> interruptAndAwait(main, ended)));
        int status;
        try {
            CommandLine console = new CommandLine(CommandLine.Model.CommandSpec.create());
            status = run(example, console.getOut(), console.getErr(), args);
        } finally {
            ended.countDown();
        }
        if (status != ExitCode.OK) {
            System.exit(status);
        }
    }

    /** Runs an example, and returns its exit status. */
    public static int run(Example example, PrintWriter out, PrintWriter err, String... args) {
        return new CommandLine(new Runner(example, out, err))
                .setOut(out)
                .setErr(err)
                .execute(args);
    }

    @Override
    public Integer call() throws Exception {
        Report report = new Report(out);
        try {
            Config config = file == null ? ConfigFactory.load() : ConfigFiles.load(file);
            example.run(Settings.from(config), report);
            return report.passed() ? ExitCode.OK : ExitCode.SOFTWARE;
        } catch (SettingsException | ConfigException e) {
            return fail(ExitCode.USAGE, e.getMessage());
        } catch (JedisException e) {
            return fail(ExitCode.SOFTWARE, "Redis failed: " + e.getMessage());
        } catch (SQLException e) {
            return fail(ExitCode.SOFTWARE, "The database failed: " + e.getMessage());
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            return fail(ExitCode.SOFTWARE, e.getMessage());
        }
    }

    private int fail(int status, @Nullable String message) {
        err.println(message);
        err.flush();
        return status;
    }

    private static void interruptAndAwait(Thread main, CountDownLatch ended) {
        main.interrupt();
        try {
            ended.await(CLEAN_UP_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
