package dev.larder.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.examples.support.Example;
import dev.larder.examples.support.Runner;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;

/** What an example printed, with runs of spaces as one, and its exit status. */
record Run(int status, String out, String err) {

    static Run of(Example example, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Runner.run(example, new PrintWriter(out), new PrintWriter(err), args);
        return new Run(status, out.toString().replaceAll(" +", " "), err.toString());
    }

    static Run of(Example example, Path config) {
        return of(example, "--config", config.toString());
    }

    /** Returns the output of a run that must have succeeded. */
    String report() {
        assertThat(status).as(out + err).isZero();
        assertThat(err).isEmpty();
        return out;
    }
}
