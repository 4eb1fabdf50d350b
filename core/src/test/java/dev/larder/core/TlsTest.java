package dev.larder.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.larder.testkit.Race;
import dev.larder.testkit.RedisServer;
import dev.larder.testkit.SelfSigned;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.HostAndPort;

class TlsTest {

    private static SelfSigned certificate;
    private static RedisServer server;

    @BeforeAll
    static void start() {
        assumeTrue(RedisServer.supportsTls(), "this Redis was built without TLS");
        certificate = SelfSigned.create();
        server = certificate.startServer("--tls-auth-clients", "yes");
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
            certificate.close();
        }
    }

    private static RedisSettings.Builder withClientCertificate(RedisSettings.Builder settings) {
        return settings.set("tls.enabled", true)
                .set("tls.key-store", certificate.store().toString())
                .set("tls.key-store-password", SelfSigned.PASSWORD);
    }

    private static RedisSettings.Builder withTrustStore(RedisSettings.Builder settings) {
        return settings.set("tls.enabled", true)
                .set("tls.trust-store", certificate.store().toString())
                .set("tls.trust-store-password", SelfSigned.PASSWORD);
    }

    @ParameterizedTest
    @EnumSource
    void concurrentCallsWorkWithAClientCertificate(Route route) {
        try (Redis redis = Redis.connect(withClientCertificate(route.to(server.address()))
                .set("tls.ca-file", certificate.pem().toString())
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
