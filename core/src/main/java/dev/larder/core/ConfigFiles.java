package dev.larder.core;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import dev.larder.core.internal.config.Spelling;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Loads a settings file, and refuses one that would silently leave the defaults in force. */
public final class ConfigFiles {

    private ConfigFiles() {}

    /**
     * Reads a UTF-8 .conf, .json or .properties file that has a {@code larder} section. As with {@link
     * ConfigFactory#load()}, system properties override it and Larder's defaults fill it in.
     *
     * @throws SettingsException if it cannot be read or parsed
     */
    public static Config load(Path file) {
        String text = read(file);
        try {
            String name = file.toString().toLowerCase(Locale.ROOT);
            Config parsed = ConfigFactory.parseFile(
                    file.toFile(),
                    ConfigParseOptions.defaults().setAllowMissing(false).setSyntaxFromFilename(name));
            requireLarderSection(file, parsed);
            return ConfigFactory.load(parsed);
        } catch (ConfigException e) {
            throw refusal(withoutSecrets(e, text));
        } catch (SettingsException e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw refusal(file + ": " + e.getMessage() + " Write each backslash twice");
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (CharacterCodingException e) {
            throw refusal(file + " is not UTF-8 text; save it as UTF-8");
        } catch (IOException e) {
            throw refusal(file + " cannot be read: " + e);
        }
    }

    private static void requireLarderSection(Path file, Config parsed) {
        for (String key : parsed.root().keySet()) {
            if (key.startsWith("\uFEFF") && key.contains("larder")) {
                throw refusal(file + " starts with a byte order mark, which .properties files may not have");
            }
            if (!key.equals("larder") && key.toLowerCase(Locale.ROOT).startsWith("larder")) {
                throw refusal(file + " has the key \"" + key + "\"; did you mean a path under larder, unquoted?");
            }
        }
        if (!(parsed.root().get("larder") instanceof ConfigObject larder)) {
            throw refusal(file + " has no larder section; settings go under larder.redis");
        }
        Config defaults = ConfigFactory.defaultReference(ConfigFiles.class.getClassLoader());
        Set<String> sections = defaults.getObject("larder").keySet();
        for (String key : larder.keySet()) {
            String hint = defaults.getObject("larder.redis").containsKey(key)
                    ? "; did you mean larder.redis." + key + "?"
                    : Spelling.hint(key, sections);
            if (!sections.contains(key) && !hint.isEmpty()) {
                throw refusal("larder." + key + " is not a setting (" + file + ")" + hint);
            }
        }
    }

    /** The parser quotes the text that it stumbled on, which may be part of a password that needed quotes. */
    private static String withoutSecrets(ConfigException e, String text) {
        int line = e.origin() == null ? 0 : e.origin().lineNumber();
        List<String> upToIt = text.lines()
                .limit(Math.max(0, line))
                .filter(near -> !near.matches("\\s*(#.*|//.*)?"))
                .toList();
        boolean nearPassword = upToIt.stream()
                .skip(Math.max(0, upToIt.size() - 2))
                .anyMatch(near -> near.toLowerCase(Locale.ROOT).contains("password"));
        return nearPassword && !(e instanceof ConfigException.UnresolvedSubstitution)
                ? e.origin().description() + ": bad syntax at or after a password; put it in double quotes"
                : String.valueOf(e.getMessage());
    }

    private static SettingsException refusal(String problem) {
        return new SettingsException(List.of(problem));
    }
}
