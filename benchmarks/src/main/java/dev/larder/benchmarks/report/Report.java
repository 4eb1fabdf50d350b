package dev.larder.benchmarks.report;

import dev.larder.benchmarks.harness.Row;
import dev.larder.benchmarks.harness.Sample;
import dev.larder.benchmarks.report.Comparison.Forks;
import dev.larder.benchmarks.rows.Catalogue;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of {@code performance.md}, which stand between comments that name them, and its chart. */
public final class Report {

    private final List<Comparison> headline;
    private final List<Comparison> wide;

    private Report(List<Comparison> headline, List<Comparison> wide) {
        this.headline = headline;
        this.wide = wide;
    }

    /** Reads the rows that have results in a folder. */
    public static Report read(Path results) throws IOException {
        return new Report(read(results, Catalogue.headline()), read(results, Catalogue.wide()));
    }

    public void publish(Path docs) throws IOException {
        Path page = docs.resolve("performance.md");
        String text = Files.readString(page);
        text = replace(text, "targets", rates(headline, true));
        text = replace(text, "wide", rates(wide, false));
        text = replace(text, "costs", costs());
        Files.writeString(page, text);
        Files.writeString(
                docs.resolve("performance.svg"),
                Chart.of(headline.stream().filter(Comparison::hasTarget).toList()));
    }

    private static List<Comparison> read(Path results, List<Row> rows) throws IOException {
        List<Comparison> comparisons = new ArrayList<>();
        for (Row row : rows) {
            Path file = results.resolve(row.id() + ".tsv");
            if (Files.exists(file)) {
                List<Sample> samples =
                        Files.readAllLines(file).stream().map(Sample::parse).toList();
                row.goals().forEach(goal -> comparisons.add(Comparison.of(row, goal, samples)));
            }
        }
        return comparisons;
    }

    private static String rates(List<Comparison> comparisons, boolean withTargets) {
        String head = "| Work | Callers | Larder, a second | Best peer | A second | Ratio |"
                + (withTargets ? " Target |" : "") + "\n|---|--:|--:|---|--:|--:|" + (withTargets ? "---|" : "");
        return table(
                head,
                comparisons.stream()
                        .map(line -> Stream.of(
                                        line.row().title(),
                                        line.callers(),
                                        rate(line.larder()),
                                        line.peer().map(Forks::name).orElse("none"),
                                        line.peer().map(Report::rate).orElse(""),
                                        line.peer().isPresent() ? ratio(line.ratio()) : "",
                                        line.hasTarget()
                                                ? number(line.goal().ratio())
                                                        + (line.isMet() ? "x met" : "x **missed**")
                                                : "")
                                .limit(withTargets ? 7 : 6)));
    }

    private String costs() {
        String head = "| Work | Callers | p50, µs | p99, µs | Bytes allocated | Client CPU, µs | Redis CPU, µs |\n"
                + "|---|--:|--:|--:|--:|--:|--:|";
        return table(
                head,
                Stream.concat(headline.stream(), wide.stream())
                        .filter(line -> !line.row().isJobs() && line.peer().isPresent())
                        .map(line -> Stream.of(
                                line.row().title()
                                        + (line.goal().peers().isEmpty()
                                                ? ""
                                                : " (" + line.goal().peers() + ")"),
                                line.callers(),
                                pair(line, Sample::p50),
                                pair(line, Sample::p99),
                                pair(line, sample -> Math.rint(sample.bytes())),
                                pair(line, Sample::clientCpu),
                                pair(line, Sample::redisCpu))));
    }

    private static String table(String head, Stream<Stream<String>> rows) {
        return rows.map(cells -> cells.collect(Collectors.joining(" | ", "| ", " |")))
                .collect(Collectors.joining("\n", head + "\n", ""));
    }

    private static String pair(Comparison line, ToDoubleFunction<Sample> figure) {
        return number(line.larder().median(figure)) + " / "
                + number(line.peer().orElseThrow().median(figure));
    }

    private static String rate(Forks forks) {
        return number(forks.rate()) + (forks.samples().size() > 1 ? " ±" + Math.round(100 * forks.spread()) + "%" : "");
    }

    /** Rounds down, so that a near miss does not look like its target. */
    static String ratio(double ratio) {
        return BigDecimal.valueOf(ratio).setScale(2, RoundingMode.DOWN) + "x";
    }

    private static String number(double value) {
        return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }

    private static String replace(String page, String name, String table) {
        String start = "<!-- " + name + " -->";
        String end = "<!-- /" + name + " -->";
        if (!page.contains(start) || !page.contains(end)) {
            throw new IllegalStateException("performance.md lacks " + start + " or " + end);
        }
        return page.replaceFirst(
                "(?s)" + start + ".*" + end, Matcher.quoteReplacement(start + "\n\n" + table + "\n\n" + end));
    }
}
