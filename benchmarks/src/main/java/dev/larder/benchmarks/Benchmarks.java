package dev.larder.benchmarks;

import dev.larder.benchmarks.harness.Match;
import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Sample;
import dev.larder.benchmarks.report.Report;
import dev.larder.benchmarks.rows.Catalogue;
import dev.larder.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code benchmarks/run}. */
@Command(name = "benchmarks/run", description = "Measures Larder beside its peers.", showDefaultValues = true)
public final class Benchmarks implements Callable<Integer> {

    private static final Path RESULTS = Path.of("benchmarks", "target", "results");

    @Parameters(arity = "0..1", paramLabel = "ROWS", description = "A regular expression for the rows' ids.")
    String rows = ".*";

    @Option(names = "--forks", description = "JVMs for each contender.")
    int forks = 3;

    @Option(names = "--only", description = "A regular expression for the contenders.")
    String contenders = ".*";

    @Option(names = "--jvm", description = "An argument for the forks, such as a profiler's.")
    List<String> jvmArguments = new ArrayList<>();

    @Option(names = "--list", description = "Lists the rows.")
    boolean list;

    @Option(names = "--publish", description = "Then writes each row's latest results into docs/.")
    boolean publish;

    @Option(names = "--help", usageHelp = true, description = "Shows this.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new Benchmarks()).execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Files.createDirectories(RESULTS);
        for (Row row : Catalogue.all()) {
            if (!row.id().matches(rows)) {
                continue;
            }
            System.out.printf("%s: %s%n", row.id(), row.title());
            if (row.isVirtual() && Threads.virtual().isEmpty()) {
                System.out.println("  skipped: this JDK has no virtual threads");
            } else if (!list) {
                List<Sample> samples = new Match(row, forks, contenders, jvmArguments, Benchmarks::print).play();
                Files.write(
                        RESULTS.resolve(row.id() + ".tsv"),
                        samples.stream().map(Sample::toLine).toList());
            }
        }
        if ("scenarios".matches(rows)) {
            System.out.println("scenarios: waiters on a cold key, and a frozen server");
            if (!list) {
                Scenarios.run();
            }
        }
        if (publish) {
            Report.read(RESULTS).publish(Path.of("docs"));
        }
        return 0;
    }

    private static void print(Sample sample) {
        System.out.printf(
                "  %-28s %,12.0f/s   p50 %,8.1f  p99 %,9.1f us   %,8.0f B   CPU: client %,7.2f  Redis %,7.2f us%n",
                sample.contender(),
                sample.rate(),
                sample.p50(),
                sample.p99(),
                sample.bytes(),
                sample.clientCpu(),
                sample.redisCpu());
    }
}
