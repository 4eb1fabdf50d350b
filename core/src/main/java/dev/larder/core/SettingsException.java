package dev.larder.core;

import java.util.List;

/** Settings that cannot be used. The message lists every problem, with its file and line where they are known. */
public final class SettingsException extends IllegalArgumentException {

    /** One sentence for each problem. */
    private final List<String> problems;

    /** Reports one or more problems. */
    public SettingsException(List<String> problems) {
        super(
                problems.size() == 1
                        ? problems.get(0)
                        : problems.size() + " settings are wrong:\n  " + String.join("\n  ", problems));
        this.problems = List.copyOf(problems);
    }

    /** Returns one sentence for each problem. */
    public List<String> problems() {
        return problems;
    }
}
