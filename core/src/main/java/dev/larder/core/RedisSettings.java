package dev.larder.core;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigValueFactory;
import dev.larder.core.internal.config.Options;
import dev.larder.core.internal.config.Uris;
import dev.larder.core.internal.topology.TopologyChoice;
import dev.larder.core.spi.SettingsReader;
import dev.larder.core.spi.Topology;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A client's settings, checked and immutable. However they are given, they are the keys of {@code larder.redis}, whose
 * defaults and meanings are in {@code reference.conf}.
 */
public final class RedisSettings {

    private static final String SECTION = "larder.redis";

    private final Config config;
    private final Topology.@Nullable Factory ownTopology;
    private final Options options;
    private final TopologyChoice topology;

    private RedisSettings(Config section, Topology.@Nullable Factory ownTopology) {
        if (section.root().containsKey("larder")) {
            throw new SettingsException(
                    List.of("This is a whole configuration; pass its section, config.getConfig(\"larder.redis\")"));
        }
        SettingsReader reader = SettingsReader.of(section, SECTION, SECTION);
        this.config = reader.config();
        this.ownTopology = ownTopology;
        this.options = Options.read(reader);
        this.topology = TopologyChoice.read(reader, ownTopology);
        reader.finish();
    }

    /**
     * Reads the {@code larder.redis} section. What it leaves out has its default.
     *
     * @throws SettingsException naming every unknown key, wrong type and impossible value
     */
    public static RedisSettings from(Config section) {
        return new RedisSettings(section, null);
    }

    /**
     * Reads {@code redis://[[user]:password@]host[:port][/database]}, or {@code rediss://} for TLS.
     *
     * @throws SettingsException if it has another form
     */
    public static RedisSettings from(URI uri) {
        return from(Uris.toConfig(uri));
    }

    /** Returns a builder that starts from the defaults. */
    public static Builder builder() {
        return new Builder(ConfigFactory.empty(), null);
    }

    /** Returns a builder that starts from these settings. */
    public Builder toBuilder() {
        return new Builder(config, ownTopology);
    }

    /** Returns the longest that a call takes. */
    public Duration timeout() {
        return options.timeout();
    }

    /** Returns what {@code CLIENT LIST} calls this client's connections. */
    public String clientName() {
        return options.clientName();
    }

    /** Returns the database number. */
    public int database() {
        return options.database();
    }

    /** Returns every setting, with defaults filled in. It holds the passwords, so do not log it. */
    public Config config() {
        return config;
    }

    Options options() {
        return options;
    }

    TopologyChoice topology() {
        return topology;
    }

    /** Returns a summary without passwords. */
    @Override
    public String toString() {
        return "RedisSettings[" + topology + ", database " + database() + ", timeout "
                + timeout().toMillis() + "ms]";
    }

    /** Sets keys in code. Nothing is checked until {@link #build}. */
    public static final class Builder {

        private Config config;
        private Topology.@Nullable Factory topology;

        private Builder(Config config, Topology.@Nullable Factory topology) {
            this.config = config;
            this.topology = topology;
        }

        /** Sets the server, the sentinels or the cluster's seeds, each as {@code host:port}. */
        public Builder nodes(String... addresses) {
            return set("nodes", List.of(addresses));
        }

        /** Chooses Sentinel, with the name of the primary and the sentinels' addresses. */
        public Builder sentinel(String master, String... sentinels) {
            return set("topology", "sentinel").set("sentinel.master", master).nodes(sentinels);
        }

        /** Chooses Redis Cluster, with some of its nodes. */
        public Builder cluster(String... seeds) {
            return set("topology", "cluster").nodes(seeds);
        }

        /** Chooses a topology that was built in code, in place of the {@code topology} key. */
        public Builder topology(Topology.Factory factory) {
            this.topology = factory;
            return this;
        }

        /** Sets the ACL user. */
        public Builder user(@Nullable String user) {
            return set("user", user);
        }

        /** Sets the password. */
        public Builder password(@Nullable String password) {
            return set("password", password);
        }

        /** Sets the database number. */
        public Builder database(int database) {
            return set("database", database);
        }

        /** Sets what {@code CLIENT LIST} calls the connections. */
        public Builder clientName(String name) {
            return set("client-name", name);
        }

        /** Sets the longest that a call takes. */
        public Builder timeout(Duration timeout) {
            return set("timeout", timeout);
        }

        /** Sets any key, such as {@code pool.max-total}, to text, a number, a boolean, a duration, a list or a map. */
        public Builder set(String path, @Nullable Object value) {
            Object plain = value instanceof Duration duration ? duration.toMillis() + "ms" : value;
            config = config.withValue(path, ConfigValueFactory.fromAnyRef(plain));
            return this;
        }

        /**
         * Returns the settings.
         *
         * @throws SettingsException naming every unknown key, wrong type and impossible value
         */
        public RedisSettings build() {
            return new RedisSettings(config, topology);
        }
    }
}
