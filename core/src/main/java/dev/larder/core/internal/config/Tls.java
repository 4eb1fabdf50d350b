package dev.larder.core.internal.config;

import dev.larder.core.spi.SettingsReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Reads the {@code tls} section and its files, so that a bad one fails at load and not at the first call. */
final class Tls {

    private Tls() {}

    /** Returns null if TLS is off. */
    static @Nullable SSLSocketFactory read(SettingsReader settings) {
        if (!settings.flag("enabled")) {
            for (String path :
                    List.of("ca-file", "trust-store", "trust-store-password", "key-store", "key-store-password")) {
                if (settings.has(path) && !settings.isGiven("enabled")) {
                    settings.problem(path, "is set, but tls.enabled is not, so nothing would be encrypted");
                }
            }
            return null;
        }
        char[] trustPassword = password(settings, "trust-store-password");
        char[] keyPassword = password(settings, "key-store-password");
        TrustManager[] fromPem = load(settings, "ca-file", file -> trust(certificates(file)));
        TrustManager[] fromStore =
                load(settings, "trust-store", file -> trust(KeyStore.getInstance(file, trustPassword)));
        KeyManager[] keys = load(settings, "key-store", file -> keys(file, keyPassword));
        if (fromPem != null && fromStore != null) {
            settings.problem("ca-file", "and trust-store are alternatives; set one of them");
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, fromPem != null ? fromPem : fromStore, null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            settings.problem("enabled", "cannot take effect: " + e.getMessage());
            return null;
        }
    }

    private static char @Nullable [] password(SettingsReader settings, String path) {
        return settings.secret(path).map(String::toCharArray).orElse(null);
    }

    private static <T> @Nullable T load(SettingsReader settings, String path, Loader<T> loader) {
        String file = settings.optionalText(path).orElse(null);
        try {
            return file == null ? null : loader.load(new File(file));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            settings.problem(path, "cannot be loaded from " + file + ": " + e.getMessage());
            return null;
        }
    }

    private static KeyStore certificates(File pem) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (InputStream in = new FileInputStream(pem)) {
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("ca-" + store.size(), certificate);
            }
        }
        return store;
    }

    private static TrustManager[] trust(KeyStore store) throws GeneralSecurityException {
        if (store.size() == 0) {
            throw new KeyStoreException("it shows no certificate; a store shows none without its password");
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static KeyManager[] keys(File file, char @Nullable [] password)
            throws IOException, GeneralSecurityException {
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(KeyStore.getInstance(file, password), password);
        return factory.getKeyManagers();
    }

    private interface Loader<T> {
        T load(File file) throws IOException, GeneralSecurityException;
    }
}
