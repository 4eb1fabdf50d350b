package dev.larder.testkit.internal.process;

import java.util.List;
import java.util.Optional;

/**
 * Turns command-line arguments into the text of a config file. A file, unlike arguments, lets a restarted server keep
 * the role that Sentinel gave it.
 */
public final class RedisConf {
    private static final List<String> RESERVED =
            List.of("--bind", "--port", "--tls-port", "--dir", "--daemonize", "--logfile", "--loglevel");

    private RedisConf() {}

    /** Refuses arguments that are malformed or that would take a server out of the testkit's hands. */
    public static void check(List<String> args) {
        if (!args.isEmpty() && !args.get(0).startsWith("--")) {
            throw new IllegalArgumentException("Redis arguments start with an option, as in \"--appendonly\", \"yes\","
                    + " but the first is '" + args.get(0) + "'");
        }
        for (String arg : args) {
            String option = arg.split("\\s", 2)[0];
            if (RESERVED.stream().anyMatch(option::equalsIgnoreCase)) {
                throw new IllegalArgumentException(option + " is set by the testkit and cannot be changed");
            }
        }
    }

    public static String of(List<String> args) {
        StringBuilder text = new StringBuilder();
        for (String arg : args) {
            text.append(arg.startsWith("--") ? "\n" + arg.substring(2) : " " + quote(arg));
        }
        return text.append('\n').toString();
    }

    /** The value that the option was given last. */
    public static Optional<String> valueOf(String option, List<String> args) {
        int at = args.lastIndexOf(option);
        return at < 0 || at + 1 == args.size() ? Optional.empty() : Optional.of(args.get(at + 1));
    }

    /** A string literal, as both Redis and HOCON read it. */
    public static String quote(String text) {
        String escaped = text.replace("\\", "\\\\")
                .replace("\"", "\\\"")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t");
        return '"' + escaped + '"';
    }
}
