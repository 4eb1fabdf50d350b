package dev.larder.testkit.internal.net;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** A server's PEM files. The testkit's own client trusts that certificate, and presents it if asked for one. */
public record TlsFiles(Path certificate, Path key, Path authority) {
    public List<String> redisArgs() {
        return List.of(
                "--tls-cert-file", certificate.toAbsolutePath().toString(),
                "--tls-key-file", key.toAbsolutePath().toString(),
                "--tls-ca-cert-file", authority.toAbsolutePath().toString(),
                "--tls-auth-clients", "no",
                "--tls-replication", "yes");
    }

    public Socket connect(HostAndPort address, int timeoutMillis) {
        try {
            Socket socket = context().getSocketFactory().createSocket(address.getHost(), address.getPort());
            socket.setSoTimeout(timeoutMillis);
            return socket;
        } catch (IOException e) {
            throw new JedisConnectionException("Cannot connect to " + address, e);
        }
    }

    private SSLContext context() {
        try (InputStream pem = Files.newInputStream(certificate)) {
            Certificate[] chain = CertificateFactory.getInstance("X.509")
                    .generateCertificates(pem)
                    .toArray(Certificate[]::new);
            char[] noPassword = {};
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, noPassword);
            store.setKeyEntry("server", privateKey(chain[0]), noPassword, chain);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, noPassword);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(
                    "Cannot read " + certificate + " and " + key + " as a PEM certificate and a PKCS#8 key", e);
        }
    }

    private PrivateKey privateKey(Certificate owner) throws IOException, GeneralSecurityException {
        String base64 = Files.readString(key).replaceAll("(?s).*-----BEGIN PRIVATE KEY-----|-----END.*", "");
        return KeyFactory.getInstance(owner.getPublicKey().getAlgorithm())
                .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(base64)));
    }
}
