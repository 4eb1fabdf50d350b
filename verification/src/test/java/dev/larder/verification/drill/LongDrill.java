package dev.larder.verification.drill;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.larder.testkit.Deployment.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Drills several topologies at once. Takes the properties drill.seed, drill.minutes and drill.topologies. */
public final class LongDrill {

    private static final Path FOLDER = Path.of(System.getProperty("drill.folder", "target/drill"));

    private LongDrill() {}

    public static void main(String[] args) throws Exception {
        long seed = Long.parseLong(System.getProperty(
                "drill.seed", Integer.toString(ThreadLocalRandom.current().nextInt(1_000_000_000))));
        Duration length =
                Duration.ofSeconds((long) (60 * Double.parseDouble(System.getProperty("drill.minutes", "10"))));
        List<Kind> topologies = Stream.of(System.getProperty("drill.topologies", "standalone,sentinel,cluster,sharded")
                        .split(",", -1))
                .map(name -> Kind.valueOf(name.strip().toUpperCase(Locale.ROOT)))
                .toList();
        System.out.printf("Drilling %s for %d s with -Ddrill.seed=%d%n", topologies, length.toSeconds(), seed);
        ((Logger) LoggerFactory.getLogger("dev.larder")).setLevel(Level.ERROR);

        List<FutureTask<Report>> drills = topologies.stream()
                .map(topology -> Drill.start(Plan.of(topology, seed, length, Plan.Size.FULL), FOLDER))
                .toList();
        List<Report> reports = new ArrayList<>();
        for (FutureTask<Report> drill : drills) {
            try {
                reports.add(drill.get());
                System.out.println(drill.get());
            } catch (ExecutionException e) {
                LoggerFactory.getLogger(LongDrill.class).error("A drill broke off", e.getCause());
            }
        }
        long violations =
                reports.stream().mapToLong(report -> report.violations().size()).sum();
        System.out.printf(
                "Seed %d: %,d operations, %,d faults, %,d violations%n",
                seed,
                reports.stream().mapToLong(Report::operations).sum(),
                reports.stream().mapToLong(Report::faultCount).sum(),
                violations);
        if (violations > 0 || reports.size() < drills.size()) {
            throw new AssertionError("The drill failed; its seed was " + seed);
        }
    }
}
