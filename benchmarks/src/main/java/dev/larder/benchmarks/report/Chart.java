package dev.larder.benchmarks.report;

import java.util.List;
import java.util.Locale;

/** An SVG bar chart of ratios, with a tick at each target. A bar that is too long is cut off. */
final class Chart {

    private static final int LEFT = 390;
    private static final int TOP = 56;
    private static final int STEP = 22;
    private static final int UNIT = 70;
    private static final int LONGEST = 6;

    private Chart() {}

    static String of(List<Comparison> lines) {
        int bottom = TOP + STEP * lines.size();
        StringBuilder svg = new StringBuilder(format(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
                LEFT + UNIT * LONGEST + 70, bottom + 12));
        svg.append(format("<rect width='100%%' height='100%%' fill='white'/>"));
        svg.append(format("<text x='12' y='22' font-size='14' font-weight='bold'>Larder's rate over the best peer's."
                + " A black tick is the target; orange falls short of it.</text>"));
        for (int ratio = 1; ratio <= LONGEST; ratio++) {
            svg.append(format("<path d='M%.0f %dV%d' stroke='#ddd'/>", x(ratio), TOP - 4, bottom));
            svg.append(format(
                    "<text x='%.0f' y='%d' text-anchor='middle' fill='#555'>%dx</text>", x(ratio), TOP - 10, ratio));
        }
        for (int i = 0; i < lines.size(); i++) {
            svg.append(bar(lines.get(i), TOP + STEP * i));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String bar(Comparison line, int y) {
        String peers = line.goal().peers().isEmpty() ? "" : " vs " + line.goal().peers();
        String label = line.row().title().replace("`", "") + peers + " (" + line.callers() + ")";
        return format("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, y + 13, label)
                + format(
                        "<rect x='%d' y='%d' width='%.0f' height='14' fill='%s'/>",
                        LEFT, y + 2, x(line.ratio()) - LEFT, line.isMet() ? "#2b7bba" : "#e08a2e")
                + format(
                        "<path d='M%.0f %dv18' stroke='black' stroke-width='2'/>",
                        x(line.goal().ratio()), y)
                + format(
                        "<text x='%.0f' y='%d'>%s</text>",
                        x(Math.max(line.ratio(), line.goal().ratio())) + 6, y + 13, Report.ratio(line.ratio()));
    }

    private static double x(double ratio) {
        return LEFT + UNIT * Math.min(ratio, LONGEST);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values) + "\n";
    }
}
