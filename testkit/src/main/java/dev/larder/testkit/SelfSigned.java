package dev.larder.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A new self-signed certificate for 127.0.0.1 alone, which stands for the authority, a server and its clients. */
public final class SelfSigned implements AutoCloseable {

    /** The name of the PKCS12 file, which lies beside {@link #pem}. */
    public static final String STORE = "store.p12";

    /** The password of that file and of its key. */
    public static final String PASSWORD = "changeit";

    private static final String ALIAS = "redis";

    private final Path folder;

    private SelfSigned(Path folder) {
        this.folder = folder;
    }

    /** Makes the files in a temporary folder, with the JDK's keytool. */
    public static SelfSigned create() {
        try {
            SelfSigned files = new SelfSigned(Files.createTempDirectory("larder-tls"));
            files.generate();
            return files;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot make a certificate", e);
        }
    }

    /** The certificate, in PEM. */
    public Path pem() {
        return folder.resolve("certificate.pem");
    }

    /** The certificate and its key, in PKCS12. */
    public Path store() {
        return folder.resolve(STORE);
    }

    /** Starts a server that speaks only TLS, with this certificate. */
    public RedisServer startServer(String... redisArgs) {
        return RedisServer.startTls(pem(), key(), pem(), redisArgs);
    }

    /** Removes the files. */
    @Override
    public void close() {
        try {
            for (Path path : List.of(pem(), key(), store(), folder)) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path key() {
        return folder.resolve("key.pem");
    }

    private void generate() throws IOException, GeneralSecurityException {
        List<String> keytool = new ArrayList<>();
        keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.addAll(List.of("-genkeypair", "-alias", ALIAS, "-keyalg", "EC", "-dname", "CN=shop"));
        keytool.addAll(List.of("-ext", "san=ip:127.0.0.1", "-storepass", PASSWORD, "-keystore", store().toString()));
        if (new ProcessBuilder(keytool).start().onExit().join().exitValue() != 0) {
            throw new IOException(String.join(" ", keytool) + " failed");
        }
        KeyStore keys = KeyStore.getInstance(store().toFile(), PASSWORD.toCharArray());
        writePem(pem(), "CERTIFICATE", keys.getCertificate(ALIAS).getEncoded());
        writePem(
                key(), "PRIVATE KEY", keys.getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
    }

    private static void writePem(Path file, String type, byte[] der) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        Files.writeString(file, "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n");
    }
}
