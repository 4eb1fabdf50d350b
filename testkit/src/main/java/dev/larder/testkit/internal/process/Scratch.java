package dev.larder.testkit.internal.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Private temporary folders, which go with this JVM at the latest. */
public final class Scratch {
    private Scratch() {}

    public static Path create(String name) {
        try {
            return Files.createTempDirectory(Reaper.get().folder(), name + "-");
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot create a folder under java.io.tmpdir", e);
        }
    }

    public static void delete(Path folder) {
        if (Files.notExists(folder)) {
            return;
        }
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot remove " + folder, e);
        }
    }
}
