package dev.larder.core.internal.config;

import dev.larder.core.spi.NodeFactory.Login;
import dev.larder.core.spi.SettingsReader;
import java.time.Duration;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ConnectionPoolConfig;

/** The settings that apply to every node, as Java values. */
public record Options(
        Login login,
        int database,
        String clientName,
        Duration timeout,
        Duration connectTimeout,
        @Nullable SSLSocketFactory tls,
        ConnectionPoolConfig pool,
        boolean shared,
        int directCalls,
        int maxQueued) {

    private static final int MOST = 1_000_000;

    /** Reads the options from the {@code larder.redis} section. */
    public static Options read(SettingsReader settings) {
        String clientName = settings.text("client-name");
        if (!clientName.matches("[!-~]+")) {
            settings.problem("client-name", "must be ASCII text without spaces");
        }
        return new Options(
                readLogin(settings),
                settings.integer("database", 0, Integer.MAX_VALUE),
                clientName,
                settings.duration("timeout"),
                settings.duration("connect-timeout"),
                Tls.read(settings.section("tls")),
                readPool(settings.section("pool")),
                settings.flag("shared.enabled"),
                settings.integer("shared.direct-calls", 0, MOST),
                settings.integer("shared.max-queued", 1, MOST));
    }

    /** Reads a section's {@code user} and {@code password}. */
    public static Login readLogin(SettingsReader settings) {
        return new Login(
                settings.optionalText("user").orElse(null),
                settings.secret("password").orElse(null),
                null);
    }

    private static ConnectionPoolConfig readPool(SettingsReader settings) {
        ConnectionPoolConfig pool = new ConnectionPoolConfig();
        pool.setMaxTotal(settings.integer("max-total", 1, MOST));
        pool.setMaxIdle(settings.integer("max-idle", 0, MOST));
        pool.setMinIdle(settings.integer("min-idle", 0, MOST));
        pool.setMaxWait(settings.duration("max-wait", Duration.ZERO));
        pool.setTestOnBorrow(settings.flag("test-on-borrow"));
        pool.setTestOnReturn(settings.flag("test-on-return"));
        pool.setTestWhileIdle(settings.flag("test-while-idle"));
        pool.setTimeBetweenEvictionRuns(settings.duration("idle-check-interval"));
        pool.setSoftMinEvictableIdleDuration(settings.duration("idle-timeout"));
        pool.setMinEvictableIdleDuration(Duration.ofMillis(-1));
        pool.setJmxEnabled(false);
        if (pool.getMinIdle() > Math.min(pool.getMaxIdle(), pool.getMaxTotal())) {
            settings.problem("min-idle", "must not exceed max-idle or max-total");
        }
        return pool;
    }
}
