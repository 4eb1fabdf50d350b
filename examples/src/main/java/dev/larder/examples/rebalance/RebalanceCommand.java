package dev.larder.examples.rebalance;

import dev.larder.core.ConfigFiles;
import dev.larder.core.RedisSettings;
import dev.larder.sharding.RebalancePlan;
import dev.larder.sharding.Rebalancer;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Plans or applies a change of layout, given the application's config file as it is and as it will be. */
@Command(
        name = "rebalance",
        description = "Moves keys from one shard layout to another.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {"0:done, or the plan can be applied", "1:refused or failed", "2:bad usage"})
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public final class RebalanceCommand implements Callable<Integer> {

    enum Action {
        PLAN,
        APPLY
    }

    @Parameters(index = "0", paramLabel = "plan|apply", description = "plan only reads; stop the application to apply")
    private Action action;

    @Parameters(index = "1", paramLabel = "OLD", description = "the config file with today's larder.redis")
    private Path from;

    @Parameters(index = "2", paramLabel = "NEW", description = "the config file with the new layout")
    private Path to;

    @Option(names = "--list-strays", description = "with plan: print every misplaced or conflicting key")
    private boolean listStrays;

    @Option(names = "--ignore-client", paramLabel = "WHO", description = "a client name, user or IP that may stay")
    private @Nullable List<String> bystanders;

    @Option(names = "--text-keys", description = "for key-tags: keys are passed as Strings, but for --byte-keys")
    private boolean textKeys;

    @Option(names = "--byte-keys", paramLabel = "PREFIX", description = "for key-tags: these are passed as byte[]")
    private @Nullable List<String> bytePrefixes;

    @Option(names = "--timeout", paramLabel = "SECONDS", defaultValue = "60", description = "for each reply (60)")
    private int timeoutSeconds;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "show this help")
    boolean help;

    @Spec
    private CommandSpec spec;

    private RebalanceCommand() {}

    /** Runs the command, and exits with its status unless that is 0. */
    public static void main(String[] args) {
        int status = commandLine().execute(args);
        if (status != 0) {
            System.exit(status);
        }
    }

    /** Returns the command, ready to execute. */
    public static CommandLine commandLine() {
        return new CommandLine(new RebalanceCommand())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    command.getErr().println(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
                    return 1;
                });
    }

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        Rebalancer rebalancer = rebalancer();
        if (action == Action.PLAN) {
            RebalancePlan plan = listStrays ? rebalancer.plan(out::println) : rebalancer.plan();
            Report.print(plan, "would move", out);
            plan.obstacles().forEach(spec.commandLine().getErr()::println);
            return plan.obstacles().isEmpty() ? 0 : 1;
        }
        RebalancePlan plan;
        try (ProgressBar bar = new ProgressBar(out)) {
            plan = rebalancer.apply(bar::show);
        }
        Report.print(plan, "moved", out);
        out.println("Done. Start the application with " + to + ".");
        return 0;
    }

    private Rebalancer rebalancer() {
        Rebalancer rebalancer = Rebalancer.between(settings(from), settings(to))
                .withTimeout(Duration.ofSeconds(timeoutSeconds))
                .ignoringClients(Objects.requireNonNullElse(bystanders, List.of()));
        List<String> prefixes = Objects.requireNonNullElse(bytePrefixes, List.of());
        return textKeys || !prefixes.isEmpty()
                ? rebalancer.withByteKeys(key -> prefixes.stream().anyMatch(key::startsWith))
                : rebalancer;
    }

    private static RedisSettings settings(Path file) {
        return RedisSettings.from(ConfigFiles.load(file).getConfig("larder.redis"));
    }
}
