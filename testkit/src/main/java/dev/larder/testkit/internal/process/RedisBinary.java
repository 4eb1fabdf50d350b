package dev.larder.testkit.internal.process;

import dev.larder.testkit.internal.net.Port;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The server program.
 *
 * @param path where it is; links are not followed, because Redis acts on the name that it was called by
 * @param origin how it was found
 */
public record RedisBinary(Path path, String origin) {
    private static @Nullable RedisBinary chosen;

    /** The binary that this JVM uses. */
    public static synchronized RedisBinary get() {
        if (chosen == null) {
            RedisBinary found = find(System.getenv());
            LoggerFactory.getLogger(RedisBinary.class)
                    .info("Using {} ({}): {}", found.path, found.origin, found.version());
            chosen = found;
        }
        return chosen;
    }

    static RedisBinary find(Map<String, String> environment) {
        String named = environment.getOrDefault("REDIS_SERVER", "").strip();
        if (named.isEmpty()) {
            return onPath(environment.getOrDefault("PATH", "")).orElseGet(RedisBinary::bundled);
        }
        if (named.equals("bundled")) {
            return bundled();
        }
        if (!isProgram(Path.of(named))) {
            throw new IllegalStateException("REDIS_SERVER is '" + named
                    + "', which is not an executable file; give the path of a Redis server, or the word 'bundled'");
        }
        return new RedisBinary(Path.of(named).toAbsolutePath(), "named by REDIS_SERVER");
    }

    private static Optional<RedisBinary> onPath(String folders) {
        return Stream.of("redis-server", "valkey-server")
                .flatMap(name -> Arrays.stream(folders.split(File.pathSeparator))
                        .filter(folder -> !folder.isEmpty())
                        .map(folder -> Path.of(folder, name)))
                .filter(RedisBinary::isProgram)
                .findFirst()
                .map(program -> new RedisBinary(program.toAbsolutePath(), "found on the PATH"));
    }

    private static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    private static RedisBinary bundled() {
        String resource = bundledName();
        try (InputStream content = RedisBinary.class.getResourceAsStream("/" + resource)) {
            if (content == null) {
                throw new IOException("the embedded-redis jar is not on the class path");
            }
            Path program = Scratch.create("bin").resolve("redis-server");
            Files.copy(content, program);
            Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("r-x------"));
            return new RedisBinary(program, "bundled");
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot unpack " + resource + "; install Redis or set REDIS_SERVER", e);
        }
    }

    private static String bundledName() {
        String platform = System.getProperty("os.name") + " " + System.getProperty("os.arch");
        return switch (platform) {
            case "Linux amd64" -> "redis-server-6.2.6-v5-linux-amd64";
            case "Linux aarch64" -> "redis-server-6.2.7-linux-arm64";
            case "Linux i386" -> "redis-server-6.2.7-linux-386";
            case "Mac OS X x86_64" -> "redis-server-6.2.6-v5-darwin-amd64";
            case "Mac OS X aarch64" -> "redis-server-6.2.6-v5-darwin-arm64";
            default ->
                throw new IllegalStateException(
                        "No Redis is bundled for " + platform + "; install Redis or set REDIS_SERVER");
        };
    }

    String version() {
        String answer = outputOf("--version");
        if (!answer.contains(" v=")) {
            throw new IllegalStateException(path + " (" + origin + ") does not run as a Redis server: " + answer
                    + "\nInstall Redis, or set REDIS_SERVER to the path of one that runs here");
        }
        return answer;
    }

    /** Asks for TLS without a certificate, which only a build with TLS misses. */
    public boolean supportsTls() {
        try (Port port = Port.reserve()) {
            return outputOf("--bind", Port.HOST, "--port", "0", "--tls-port", String.valueOf(port.number()))
                    .contains("tls-cert-file");
        }
    }

    private String outputOf(String... args) {
        List<String> command = new ArrayList<>(List.of(path.toString()));
        command.addAll(List.of(args));
        Path folder = Scratch.create("probe");
        Child child = Child.start(command, folder.resolve("output"));
        try {
            child.awaitExit();
            return child.output().strip();
        } finally {
            child.kill();
            Scratch.delete(folder);
        }
    }
}
