package dev.larder.core.spi;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueType;
import dev.larder.core.SettingsException;
import dev.larder.core.internal.config.Addresses;
import dev.larder.core.internal.config.Spelling;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import redis.clients.jedis.HostAndPort;

/**
 * Reads a section of settings and gathers everything that is wrong with it into one message.
 *
 * <p>A getter never throws: it notes the problem and returns a stand-in, which is never used because {@link #finish}
 * then throws. A key that nobody asked for is reported as unknown, so read every key, even one that does not apply.
 * Paths may have dots. Not thread-safe.
 */
public final class SettingsReader {

    private static final Duration LONGEST = Duration.ofDays(36_500);
    private static final Pattern BARE_NUMBER = Pattern.compile("[-+.0-9]+");
    private static final String REFERENCE = "reference.conf";
    private static final Config UNSET = ConfigFactory.empty();

    private final Config config;
    private final String prefix;
    private final Set<String> problems;
    private final Set<String> known = new TreeSet<>();
    private final List<SettingsReader> children = new ArrayList<>();

    private SettingsReader(Config config, String prefix, Set<String> problems) {
        this.config = config;
        this.prefix = prefix;
        this.problems = problems;
    }

    /**
     * Starts reading a user's section.
     *
     * @param name what messages call the section, such as {@code larder.caches.product}
     * @param defaults the path of its defaults in {@code reference.conf}
     */
    public static SettingsReader of(Config section, String name, String defaults) {
        Config reference = ConfigFactory.defaultReference(SettingsReader.class.getClassLoader());
        Config resolved = section.resolve().withFallback(reference.getConfig(defaults));
        return new SettingsReader(resolved, name + ".", new LinkedHashSet<>());
    }

    /** Returns the section, with its defaults filled in. */
    public Config config() {
        return config;
    }

    /** Returns whether an optional setting has a value other than null. */
    public boolean has(String path) {
        known.add(path);
        return config.hasPath(path);
    }

    /** Returns whether the user gave a value at or under {@code path}, even if it equals the default. */
    public boolean isGiven(String path) {
        return config.withOnlyPath(path).entrySet().stream()
                .anyMatch(entry -> !REFERENCE.equals(entry.getValue().origin().resource()));
    }

    /** Accepts whatever is at or under {@code path} without reading it. */
    public void skip(String path) {
        known.add(path);
    }

    /** Reads text, without the spaces round it. */
    public String text(String path) {
        return read(path, "", "text", text -> text);
    }

    /** Reads optional text, without the spaces round it. Empty text counts as none. */
    public Optional<String> optionalText(String path) {
        return has(path) ? Optional.of(text(path)).filter(text -> !text.isEmpty()) : Optional.empty();
    }

    /** Reads an optional password exactly as it is written. No message shows it. */
    public Optional<String> secret(String path) {
        return has(path) && isScalar(path, "text")
                ? Optional.of(config.getString(path)).filter(text -> !text.isEmpty())
                : Optional.empty();
    }

    /** Reads true or false (also on, off, yes and no). */
    public boolean flag(String path) {
        return read(
                path,
                false,
                "true or false",
                text -> alone(text.toLowerCase(Locale.ROOT)).getBoolean("value"));
    }

    /** Reads a whole number from {@code min} to {@code max}. */
    public int integer(String path, int min, int max) {
        return read(path, min, "a whole number from " + min + " to " + max, text -> {
            int value = new BigDecimal(text).intValueExact();
            return require(value, value >= min && value <= max);
        });
    }

    /** Reads a number from {@code min} to {@code max}. */
    public double number(String path, double min, double max) {
        return read(path, min, "a number from " + min + " to " + max, text -> {
            double value = new BigDecimal(text).doubleValue();
            return require(value, value >= min && value <= max);
        });
    }

    /** Reads a size such as {@code 512KiB}, from {@code min} to {@code max} bytes. */
    public long bytes(String path, long min, long max) {
        return read(path, min, "a size such as 512KiB, from " + min + " to " + max + " bytes", text -> {
            long value = alone(text).getBytes("value");
            return require(value, value >= min && value <= max);
        });
    }

    /** Reads a duration of at least a millisecond. It needs a unit, since HOCON would read {@code 2} as 2 ms. */
    public Duration duration(String path) {
        return duration(path, Duration.ofMillis(1));
    }

    /** Reads a duration of at least {@code min}. Only zero may go without a unit. */
    public Duration duration(String path, Duration min) {
        String expected = "a duration with a unit, such as 2s or 500ms, from " + min.toMillis() + "ms to 100 years";
        return read(path, min, expected, text -> {
            Duration value = alone(text).getDuration("value");
            boolean hasUnit = value.isZero() || !BARE_NUMBER.matcher(text).matches();
            return require(value, hasUnit && value.compareTo(min) >= 0 && value.compareTo(LONGEST) <= 0);
        });
    }

    /** Reads one of {@code choices}, which are in lower case, ignoring case. */
    public String choice(String path, List<String> choices) {
        return read(path, choices.get(0), "one of " + String.join(", ", choices), text -> {
            String value = text.toLowerCase(Locale.ROOT);
            return require(value, choices.contains(value));
        });
    }

    /** Reads {@code host}, {@code host:port}, {@code [ipv6]} or {@code [ipv6]:port}. */
    public HostAndPort address(String path, int defaultPort) {
        return isScalar(path, "an address")
                ? parseAddress(path, config.getString(path), defaultPort)
                : new HostAndPort("", defaultPort);
    }

    /** Reads a list of addresses, or comma-separated text. */
    public List<HostAndPort> addresses(String path, int defaultPort) {
        return texts(path).stream()
                .map(text -> parseAddress(path, text, defaultPort))
                .toList();
    }

    /** Reads a list of texts, or comma-separated text, without empty items or the spaces round each. */
    public List<String> texts(String path) {
        if (!isPresent(path)) {
            return List.of();
        }
        try {
            List<String> items = config.getValue(path).valueType() == ConfigValueType.STRING
                    ? Arrays.asList(config.getString(path).split(",", -1))
                    : config.getStringList(path);
            return items.stream().map(String::strip).filter(s -> !s.isEmpty()).toList();
        } catch (ConfigException.WrongType e) {
            problem(path, "must be a list of texts, or comma-separated text");
            return List.of();
        }
    }

    /** Returns a reader of a nested section, whose problems are reported with this one's. */
    public SettingsReader section(String path) {
        if (has(path) && config.getValue(path).valueType() != ConfigValueType.OBJECT) {
            problem(path, "must be a section in braces");
            return new SettingsReader(UNSET, prefix, new LinkedHashSet<>());
        }
        return child(has(path) ? config.getConfig(path) : UNSET, path);
    }

    /** Returns a reader for each section in a list; a .properties file numbers them, as in {@code shards.0.name}. */
    public List<SettingsReader> sections(String path) {
        List<SettingsReader> readers = new ArrayList<>();
        try {
            for (Config item : isPresent(path) ? config.getConfigList(path) : List.<Config>of()) {
                readers.add(child(item, path + "[" + readers.size() + "]"));
            }
            if (has(path) && config.getValue(path) instanceof ConfigObject items && items.size() != readers.size()) {
                problem(path, "must have only numbered items, such as " + path + ".0 and " + path + ".1");
            }
        } catch (ConfigException.WrongType e) {
            problem(path, "must be a list of sections in braces");
        }
        return readers;
    }

    /** Notes a problem. {@code complaint} continues the setting's name, as in "must not exceed max-total". */
    public void problem(String path, String complaint) {
        ConfigValue value = config.hasPath(path) ? config.getValue(path) : config.root();
        problems.add(prefix + path + " " + complaint + where(value.origin()));
    }

    /**
     * Ends the reading.
     *
     * @throws SettingsException naming every problem and every unknown key
     */
    public void finish() {
        reportUnknown(config.root(), "");
        if (!problems.isEmpty()) {
            throw new SettingsException(List.copyOf(problems));
        }
    }

    private void reportUnknown(ConfigObject section, String parent) {
        for (String key : new TreeSet<>(section.keySet())) {
            String path = parent + key;
            ConfigValue value = section.get(key);
            if (value == null || (known.contains(path) && !key.contains("."))) {
                continue;
            }
            if (known.stream().noneMatch(name -> name.startsWith(path + "."))) {
                problems.add(prefix + path + " is not a setting" + where(value.origin()) + Spelling.hint(path, known));
            } else if (value instanceof ConfigObject nested) {
                reportUnknown(nested, path + ".");
            } else {
                problems.removeIf(problem -> problem.startsWith(prefix + path + "."));
                problems.add(prefix + path + " must be a section in braces" + where(value.origin()));
            }
        }
        if (parent.isEmpty()) {
            children.forEach(child -> child.reportUnknown(child.config.root(), ""));
        }
    }

    private SettingsReader child(Config section, String name) {
        SettingsReader child = new SettingsReader(section, prefix + name + ".", problems);
        children.add(child);
        return child;
    }

    private <T> T read(String path, T standIn, String expected, Function<String, T> parser) {
        if (!isScalar(path, expected)) {
            return standIn;
        }
        String text = config.getString(path).strip();
        try {
            return parser.apply(text);
        } catch (ConfigException | IllegalArgumentException | ArithmeticException e) {
            problem(path, "must be " + expected + ", not \"" + text + "\"");
            return standIn;
        }
    }

    private HostAndPort parseAddress(String path, String text, int defaultPort) {
        try {
            return Addresses.parse(text, defaultPort);
        } catch (IllegalArgumentException e) {
            problem(path, "has a bad address: " + e.getMessage());
            return new HostAndPort("", defaultPort);
        }
    }

    private boolean isPresent(String path) {
        if (!has(path)) {
            problem(path, "is missing");
        }
        return has(path);
    }

    private boolean isScalar(String path, String expected) {
        if (!isPresent(path)) {
            return false;
        }
        ConfigValueType type = config.getValue(path).valueType();
        if (type == ConfigValueType.LIST || type == ConfigValueType.OBJECT) {
            problem(path, "must be " + expected + ", not a " + (type == ConfigValueType.LIST ? "list" : "section"));
            return false;
        }
        return true;
    }

    private static Config alone(String text) {
        return ConfigFactory.parseMap(Map.of("value", text));
    }

    private static <T> T require(T value, boolean valid) {
        if (!valid) {
            throw new IllegalArgumentException();
        }
        return value;
    }

    private static String where(ConfigOrigin origin) {
        String file = origin.resource() != null ? origin.resource() : origin.filename();
        if (file == null || file.equals(REFERENCE)) {
            return "";
        }
        return " (" + file + (origin.lineNumber() > 0 ? ":" + origin.lineNumber() : "") + ")";
    }
}
