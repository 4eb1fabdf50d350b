package dev.larder.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChildJvmTest {
    static final class Echo {
        public static void main(String[] args) throws IOException {
            System.out.println("ready " + args[0]);
            System.out.println("heard " + new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine());
            System.exit(3);
        }
    }

    static final class Owner {
        public static void main(String[] args) throws IOException {
            RedisServer server = RedisServer.start();
            server.freeze();
            System.out.println("owns\t" + server.pid() + "\t" + server.directory());
            System.exit(System.in.read());
        }
    }

    @Test
    void frozenJvmGoesOnOnceThawed() {
        try (ChildJvm jvm = ChildJvm.start(Echo.class, "a $b")) {
            assertThat(jvm.awaitLine("ready")).isEqualTo("ready a $b");
            jvm.freeze();
            jvm.send("hello");
            await().during(Duration.ofMillis(200)).until(() -> !jvm.lines().contains("heard hello"));
            jvm.thaw();

            assertThat(jvm.awaitExit()).isEqualTo(3);
            assertThat(jvm.lines()).endsWith("heard hello");
            assertThatThrownBy(() -> jvm.awaitLine("never")).hasMessageContaining("heard hello");
        }
    }

    @Test
    void killedJvmLeavesNeitherItsFrozenServerNorItsFolder() {
        try (ChildJvm jvm = ChildJvm.start(Owner.class)) {
            List<String> owned = List.of(jvm.awaitLine("owns").split("\t"));
            ProcessHandle server =
                    ProcessHandle.of(Long.parseLong(owned.get(1))).orElseThrow();
            Path folder = Path.of(owned.get(2));
            assertThat(server.info().command()).isPresent();

            jvm.kill();

            // An orphan that nobody collects still counts as alive, but has no program any more.
            await().until(() -> server.info().command().isEmpty());
            await().until(() -> Files.notExists(folder.getParent()));
        }
    }
}
