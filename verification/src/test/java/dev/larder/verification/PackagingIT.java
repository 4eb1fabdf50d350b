package dev.larder.verification;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testkit.RedisServer;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Adopts the last commit as a stranger would: clones it, installs it into the local Maven repository, and uses each
 * module from a project of its own. CI runs it by name.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class PackagingIT {

    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    private static final List<String> OF_CORE = List.of(
            "larder-core",
            "jedis",
            "commons-pool2",
            "json",
            "gson",
            "error_prone_annotations",
            "redis-authx-core",
            "config",
            "slf4j-api",
            "jspecify");
    private static final Map<String, List<String>> BEYOND_CORE = Map.of(
            "core", List.of(),
            "sharding", List.of("larder-sharding", "commons-codec"),
            "cache", List.of("larder-cache", "jackson-databind", "jackson-core", "jackson-annotations", "caffeine"),
            "inventory", List.of("larder-inventory"));

    private static final String POM = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
              <dependencies>DEPENDENCY</dependencies>
            </project>
            """;
    private static final String MAIN = """
            import com.typesafe.config.ConfigFactory;
            import dev.larder.core.*;
            import dev.larder.MODULE.*;
            import java.time.Duration;
            import java.util.*;
            import java.util.concurrent.ConcurrentHashMap;

            public class Main {
                public static void main(String[] args) {
                    BODY
                }
            }
            """;

    @TempDir
    static Path clone;

    @TempDir
    Path elsewhere;

    @BeforeAll
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    static void install() throws Exception {
        run(clone, "git", "clone", "-q", Checkout.ROOT.toUri().toString(), ".");
        run(clone, "mvn", "-B", "-q", "install", "-DskipTests");
    }

    @ParameterizedTest
    @FieldSource("dev.larder.verification.Checkout#LIBRARIES")
    void moduleAloneRunsItsSnippetAndBringsOnlyWhatItNeeds(String module) throws Exception {
        String dependency = Checkout.blocks(Snippet.README, "xml").get(0).replace("larder-core", "larder-" + module);
        Files.writeString(elsewhere.resolve("pom.xml"), POM.replace("DEPENDENCY", dependency));
        run(
                elsewhere,
                "mvn",
                "-B",
                "-q",
                "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies",
                "-Dmdep.stripVersion",
                "-DoutputDirectory=lib");
        List<String> expected = new ArrayList<>(OF_CORE);
        expected.addAll(BEYOND_CORE.get(module));
        assertThat(namesIn(elsewhere.resolve("lib")))
                .containsExactlyInAnyOrderElementsOf(
                        expected.stream().map(name -> name + ".jar").toList());
        assertThat(ModuleFinder.of(elsewhere.resolve("lib/larder-" + module + ".jar"))
                        .find("dev.larder." + module))
                .isPresent();
        assertThat(namesIn(clone.resolve(module).resolve("target")))
                .anyMatch(name -> name.endsWith("-sources.jar"))
                .anyMatch(name -> name.endsWith("-javadoc.jar"));

        Snippet snippet = Snippet.of(module);
        String connect = Snippet.of("core").code().lines().findFirst().orElseThrow();
        String body = module.equals("core") ? snippet.code() : connect + snippet.code() + "}";
        Files.writeString(
                elsewhere.resolve("Main.java"), MAIN.replace("MODULE", module).replace("BODY", body));
        try (RedisServer first = RedisServer.start();
                RedisServer second = RedisServer.start()) {
            Files.writeString(elsewhere.resolve("application.conf"), snippet.settingsFor(first, second));
            assertThat(run(elsewhere, JAVA, "-cp", ".:lib/*", "Main.java")).containsSubsequence(snippet.output());
        }
    }

    @Test
    void examplesJarRunsFromAnyFolder() throws Exception {
        String jar = clone.resolve("examples/target/larder-examples.jar").toString();
        assertThat(run(elsewhere, JAVA, "-jar", jar))
                .anyMatch(line -> line.matches(".*sold 10.*refused 990.*left 0.*"));
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    private static List<String> run(Path folder, String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        List<String> output = process.inputReader().lines().toList();
        assertThat(process.waitFor()).as(() -> String.join("\n", output)).isZero();
        return output;
    }
}
