package dev.larder.core.internal.config;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.HostAndPort;

/** Parses a node's address. */
public final class Addresses {

    private static final Pattern ADDRESS = Pattern.compile(
            "(?:\\[(?<ipv6>[0-9A-Fa-f:.]+(?:%[\\w.-]+)?)]|(?<name>[\\p{L}\\p{N}_.-]+))(?::(?<port>\\d{1,9}))?");

    private Addresses() {}

    /**
     * Parses {@code host}, {@code host:port}, {@code [ipv6]} or {@code [ipv6]:port}, with any spaces round it.
     *
     * @throws IllegalArgumentException saying what is wrong
     */
    public static HostAndPort parse(String text, int defaultPort) {
        if (text.contains("@") || text.contains("=") || text.contains("://")) {
            throw new IllegalArgumentException(
                    "write host:port, not a URI or options; user and password are settings of their own");
        }
        Matcher address = ADDRESS.matcher(text.strip());
        if (!address.matches() || text.strip().chars().allMatch(Character::isDigit)) {
            throw new IllegalArgumentException("\"" + text + "\" is not host, host:port or [ipv6]:port");
        }
        int port = address.group("port") == null ? defaultPort : Integer.parseInt(address.group("port"));
        if (port < 1 || port > 65_535) {
            throw new IllegalArgumentException("the port in \"" + text + "\" is not from 1 to 65535");
        }
        return new HostAndPort(address.group(address.group("ipv6") != null ? "ipv6" : "name"), port);
    }
}
