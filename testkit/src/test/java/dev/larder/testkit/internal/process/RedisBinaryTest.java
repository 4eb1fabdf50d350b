package dev.larder.testkit.internal.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedisBinaryTest {
    @TempDir
    Path folder;

    @Test
    void variableBeatsRedisWhichBeatsValkeyWhichBeatsTheBundle() throws IOException {
        Map<String, String> onlyPath = Map.of("PATH", folder.toString());
        assertThat(RedisBinary.find(onlyPath).origin()).isEqualTo("bundled");
        Path valkey = program("valkey-server");
        assertThat(RedisBinary.find(onlyPath).path()).isEqualTo(valkey);
        Path redis = program("redis-server");
        assertThat(RedisBinary.find(onlyPath).path()).isEqualTo(redis);
        assertThat(named(valkey.toString()).path()).isEqualTo(valkey);
        assertThat(named("bundled").origin()).isEqualTo("bundled");
    }

    @Test
    void wrongVariableIsNamedAndNotPassedOver() throws IOException {
        assertThatThrownBy(() -> named(folder.toString())).hasMessageContaining("REDIS_SERVER is '" + folder);
        RedisBinary impostor = named(program("other").toString());
        assertThatThrownBy(impostor::version).hasMessageContaining("does not run as a Redis server");
    }

    private RedisBinary named(String value) {
        return RedisBinary.find(Map.of("PATH", folder.toString(), "REDIS_SERVER", value));
    }

    private Path program(String name) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "#!/bin/sh\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
