package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.HostAndPort;

class TlsTest {

    private static final String STORE_PASSWORD = "changeit";

    @TempDir
    static Path folder;

    private static RedisServer server;

    /** One self-signed certificate, for 127.0.0.1 alone, stands for the authority, the server and the client. */
    @BeforeAll
    static void start() throws Exception {
        assumeTrue(RedisServer.supportsTls(), "this Redis was built without TLS");
        Path store = folder.resolve("store.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        keytool.addAll(List.of("-genkeypair", "-alias", "redis", "-keyalg", "EC", "-dname", "CN=shop"));
        keytool.addAll(
                List.of("-ext", "san=ip:127.0.0.1", "-storepass", STORE_PASSWORD, "-keystore", store.toString()));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();

        KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
        Path certificate =
                pem("cert.pem", "CERTIFICATE", keys.getCertificate("redis").getEncoded());
        Path key = pem(
                "key.pem",
                "PRIVATE KEY",
                keys.getKey("redis", STORE_PASSWORD.toCharArray()).getEncoded());
        server = RedisServer.startTls(certificate, key, certificate, "--tls-auth-clients", "yes");
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
    }

    private static Path pem(String file, String type, byte[] der) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return Files.writeString(
                folder.resolve(file), "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n");
    }

    private static RedisSettings.Builder withClientCertificate(RedisSettings.Builder settings) {
        return settings.set("tls.enabled", true)
                .set("tls.key-store", folder.resolve("store.p12").toString())
                .set("tls.key-store-password", STORE_PASSWORD);
    }

    private static RedisSettings.Builder withTrustStore(RedisSettings.Builder settings) {
        return settings.set("tls.enabled", true)
                .set("tls.trust-store", folder.resolve("store.p12").toString())
                .set("tls.trust-store-password", STORE_PASSWORD);
    }

    @ParameterizedTest
    @EnumSource
    void concurrentCallsWorkWithAClientCertificate(Route route) {
        try (Redis redis = Redis.connect(withClientCertificate(route.to(server.address()))
                .set("tls.ca-file", folder.resolve("cert.pem").toString())
                .build())) {
            List<Boolean> matched = Race.run(6, i -> {
                String value = String.valueOf(i).repeat(100_000);
                redis.set("k" + i, value);
                redis.set("k" + i, value);
                return redis.get("k" + i).equals(value);
            });
            assertThat(matched).containsOnly(true);
            assertThat(Clients.onlyNode(redis).retries()).isZero();
        }
    }

    @Test
    void certificateForAnotherNameIsRefusedEvenIfTrusted() {
        RedisSettings.Builder byName = Clients.to(new HostAndPort("localhost", server.port()));
        assertThatThrownBy(() -> Redis.connect(
                        withTrustStore(withClientCertificate(byName)).build()))
                .isInstanceOf(NotSentException.class)
                .hasMessageContaining("certificate is refused")
                .hasMessageContaining("localhost");
    }

    @Test
    void untrustedCertificateIsRefused() {
        assertThatThrownBy(() -> Redis.connect(
                        withClientCertificate(Clients.to(server.address())).build()))
                .hasMessageContaining("certificate is refused");
    }

    @Test
    void clientWithoutACertificateIsNotServed() {
        try (Redis redis =
                Redis.connect(withTrustStore(Clients.to(server.address())).build())) {
            assertThatThrownBy(redis::ping).isInstanceOf(NotSentException.class);
        }
    }
}
