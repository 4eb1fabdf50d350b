package dev.larder.core.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.larder.core.SettingsException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a {@code redis://} URI into settings. No message repeats the URI, which may hold a password. */
public final class Uris {

    // URI's own accessors give up on host names with an underscore, which containers often have.
    private static final Pattern FORM = Pattern.compile(
            "(?i)redis(?<tls>s)?://(?:(?:(?<user>[^:/?#]*):)?(?<password>[^/?#]*)@)?(?<node>[^@/?#,]+)(?:/(?<db>\\d+)?)?");

    private Uris() {}

    /** Returns the keys of {@code larder.redis} that {@code uri} sets. */
    public static Config toConfig(URI uri) {
        Matcher parts = FORM.matcher(uri.toString());
        if (!parts.matches()) {
            throw new SettingsException(List.of("The URI must be redis://[[user]:password@]host[:port][/database] or"
                    + " the same with rediss://, with no query; percent-encode / ? and # in a password"));
        }
        Map<String, Object> settings = new HashMap<>();
        settings.put("nodes", parts.group("node"));
        settings.put("tls.enabled", parts.group("tls") != null);
        settings.put("database", parts.group("db") == null ? "0" : parts.group("db"));
        for (String key : List.of("user", "password")) {
            if (parts.group(key) != null) {
                settings.put(key, URLDecoder.decode(parts.group(key).replace("+", "%2B"), UTF_8));
            }
        }
        return ConfigFactory.parseMap(settings);
    }
}
