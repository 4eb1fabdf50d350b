package dev.larder.verification.drill.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.verification.drill.history.Call.Caller;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One client's calls, in a file. A call is written before it starts, as if it had crashed, and again when it has ended.
 * Nothing is buffered, so the file is complete even after {@code kill -9}. Any thread may write.
 */
public final class History implements AutoCloseable {

    private static final String END_OF_LINE = "\t.";

    /** Unlike a channel, a stream survives an interrupt. */
    private final FileOutputStream file;

    private final AtomicLong numbers = new AtomicLong();

    public History(Path folder, Caller caller) {
        try {
            file = new FileOutputStream(fileOf(folder, caller).toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long nextNumber() {
        return numbers.incrementAndGet();
    }

    public synchronized void write(long number, Call call) {
        String line = number + "\t" + call.op() + "\t" + call.subject() + "\t" + call.argument() + "\t" + call.start()
                + "\t" + call.end() + "\t" + call.paused() + "\t" + call.ending() + "\t"
                + call.result().replace('\t', ' ').replace('\n', ' ').replace('\r', ' ') + END_OF_LINE + "\n";
        try {
            file.write(line.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the last word on each call. A line that a kill cut short is left out. */
    public static List<Call> read(Path folder, Caller caller) {
        Map<String, Call> calls = new HashMap<>();
        try (var lines = Files.lines(fileOf(folder, caller))) {
            lines.filter(line -> line.endsWith(END_OF_LINE))
                    .map(line -> line.split("\t", -1))
                    .forEach(fields -> calls.put(fields[0], parse(caller, fields)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(calls.values());
    }

    private static Call parse(Caller caller, String[] fields) {
        return new Call(
                caller,
                Op.valueOf(fields[1]),
                fields[2],
                fields[3],
                Long.parseLong(fields[4]),
                Long.parseLong(fields[5]),
                Long.parseLong(fields[6]),
                Ending.valueOf(fields[7]),
                fields[8]);
    }

    private static Path fileOf(Path folder, Caller caller) {
        return folder.resolve(caller.name() + ".tsv");
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
