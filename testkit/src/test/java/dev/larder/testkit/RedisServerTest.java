package dev.larder.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

class RedisServerTest {
    @Test
    void closeLeavesNeitherProcessNorFolder() {
        RedisServer server = RedisServer.start();
        assertThat(server.<String>call(Jedis::info)).contains("process_id:" + server.pid() + "\r\n");
        assertThat(server.call(jedis -> jedis.configGet("bind")).get("bind")).isEqualTo("127.0.0.1");
        server.freeze();

        server.close();
        server.close();

        assertThat(ProcessHandle.of(server.pid())).isEmpty();
        assertThat(server.directory()).doesNotExist();
        assertThatThrownBy(server::restart).hasMessageContaining("closed");
    }

    @Test
    void nothingIsSavedUnlessAsked() {
        try (RedisServer server = RedisServer.start()) {
            set(server, "v");
            server.stop();
            assertThatThrownBy(() -> get(server)).isInstanceOf(JedisConnectionException.class);
            server.restart();
            assertThat(get(server)).isNull();
        }
    }

    @Test
    void stopSavesAndKillDoesNot() {
        try (RedisServer server = RedisServer.start("--save", "3600", "1")) {
            set(server, "saved");
            server.stop();
            server.restart();
            set(server, "lost");
            server.restart();
            assertThat(get(server)).isEqualTo("saved");
        }
    }

    @Test
    void frozenServerAnswersOnlyOnceThawed() throws IOException {
        try (RedisServer server = RedisServer.start();
                Wire wire = new Wire(server.address())) {
            server.freeze();
            wire.send("PING");
            assertThatThrownBy(wire::lineSoon).isInstanceOf(SocketTimeoutException.class);
            server.thaw();
            assertThat(wire.line()).isEqualTo("+PONG");
        }
    }

    @Test
    void replicaCountsAtOnceAndKeepsItsRoleOverARestart() {
        try (RedisServer primary = RedisServer.start();
                RedisServer replica = RedisServer.start();
                Jedis jedis = primary.client()) {
            replica.replicaOf(primary.address());
            assertThat(jedis.waitReplicas(0, 1)).isEqualTo(1);
            jedis.set("key", "v");
            assertThat(jedis.waitReplicas(1, 10_000)).isEqualTo(1);

            replica.restart();
            assertThat(replica.replication("role")).isEqualTo("slave");
            replica.promote();
            replica.restart();
            assertThat(replica.replication("role")).isEqualTo("master");
        }
    }

    @Test
    void passwordIsAnyText() throws IOException {
        try (RedisServer server = RedisServer.startWithPassword("a \"b\" \\ é\nport 0");
                Wire stranger = new Wire(server.address())) {
            assertThat(stranger.ask("GET", "key")).startsWith("-NOAUTH");
            assertThat(set(server, "v")).isEqualTo("OK");
        }
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatThrownBy(() -> RedisServer.start("--no-such-option", "1")).hasMessageContaining("no-such-option");
        assertThatThrownBy(() -> RedisServer.start("appendonly", "yes")).hasMessageContaining("'appendonly'");
        assertThatThrownBy(() -> RedisServer.start("--bind", "127.0.0.1")).hasMessageContaining("--bind is set by");
    }

    @Test
    void serversStartedTogetherGetTheirOwnPorts() {
        List<RedisServer> servers = Race.run(6, number -> RedisServer.start());
        try {
            assertThat(servers).extracting(RedisServer::port).doesNotHaveDuplicates();
        } finally {
            servers.forEach(RedisServer::close);
        }
    }

    @Test
    void tlsServerSpeaksNothingElse(@TempDir Path folder) throws Exception {
        Path certificate = folder.resolve("server.crt");
        Path key = folder.resolve("server.key");
        writeSelfSigned(certificate, key);
        if (!RedisServer.supportsTls()) {
            assertThatThrownBy(() -> RedisServer.startTls(certificate, key, certificate))
                    .hasMessageContaining("did not start");
            return;
        }
        try (RedisServer server = RedisServer.startTls(certificate, key, certificate, "--tls-auth-clients", "yes")) {
            assertThat(set(server, "v")).isEqualTo("OK");
            assertThat(server.uri()).hasScheme("rediss");
            assertThat(server.call(jedis -> jedis.configGet("port")).get("port"))
                    .isEqualTo("0");
        }
    }

    private static void writeSelfSigned(Path certificate, Path key) throws Exception {
        Path keytool = Path.of(System.getProperty("java.home"), "bin", "keytool");
        Process process = new ProcessBuilder(
                        keytool.toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=test",
                        "-keystore",
                        "keys.p12",
                        "-storepass",
                        "secret")
                .directory(key.getParent().toFile())
                .start();
        assertThat(process.waitFor()).isZero();
        char[] password = "secret".toCharArray();
        KeyStore store = KeyStore.getInstance(key.resolveSibling("keys.p12").toFile(), password);
        writePem(certificate, "CERTIFICATE", store.getCertificate("mykey").getEncoded());
        writePem(key, "PRIVATE KEY", store.getKey("mykey", password).getEncoded());
    }

    private static void writePem(Path file, String label, byte[] content) throws IOException {
        String base64 = Base64.getMimeEncoder().encodeToString(content);
        Files.writeString(file, "-----BEGIN " + label + "-----\n" + base64 + "\n-----END " + label + "-----\n");
    }

    private static String set(RedisServer server, String value) {
        return server.call(jedis -> jedis.set("key", value));
    }

    private static String get(RedisServer server) {
        return server.call(jedis -> jedis.get("key"));
    }
}
