package dev.larder.verification;

import dev.larder.testkit.RedisServer;
import java.nio.file.Path;
import java.util.List;

/** A module's code in the README, with the settings that it runs on. */
record Snippet(String code, String settings) {

    static final String README = Checkout.read(Path.of("README.md"));

    static Snippet of(String module) {
        String section = README.substring(README.indexOf("### " + module)).split("\n##", 2)[0];
        List<String> own = Checkout.blocks(section, "hocon");
        return new Snippet(
                Checkout.blocks(section, "java").get(0),
                (own.isEmpty() ? Checkout.blocks(README, "hocon") : own).get(0));
    }

    /** Returns the settings with these servers' addresses in place of the README's. */
    String settingsFor(RedisServer first, RedisServer second) {
        return settings.replaceAll("127\\.0\\.0\\.1:(6379|7001)\"", first.address() + "\"")
                .replace("127.0.0.1:7002\"", second.address() + "\"");
    }

    /** Returns what the comments say that it prints. */
    List<String> output() {
        return code.lines()
                .filter(line -> line.contains("println"))
                .map(line -> line.substring(line.indexOf("// ") + 3))
                .toList();
    }
}
