package dev.larder.verification;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class DocsTest {

    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:|#)([^)#]+)");

    private final List<Path> pages = Checkout.filesEndingIn(".md");

    @Test
    void everyJavaBlockIsCodeThatTheBuildRuns() {
        List<String> sources = Checkout.filesEndingIn(".java").stream()
                .filter(file ->
                        file.toString().contains("/src/test/") || file.startsWith(Checkout.ROOT.resolve("examples")))
                .map(file -> unindented(Checkout.read(file)))
                .toList();
        List<String> blocks = pages.stream()
                .flatMap(page -> Checkout.blocks(Checkout.read(page), "java").stream())
                .toList();
        assertThat(blocks)
                .isNotEmpty()
                .filteredOn(block -> sources.stream().noneMatch(source -> source.contains(unindented(block))))
                .as("blocks that are in no test or example")
                .isEmpty();
    }

    @Test
    void everyLinkLeadsToAFile() {
        assertThat(pages)
                .allSatisfy(page -> LOCAL_LINK
                        .matcher(Checkout.read(page))
                        .results()
                        .forEach(link ->
                                assertThat(page.resolveSibling(link.group(1))).exists()));
    }

    @Test
    void configurationPageNamesEveryClientSetting() {
        String page = Checkout.read(Path.of("docs/configuration.md"));
        String reference = Checkout.read(Path.of("core/src/main/resources/reference.conf"));
        assertThat(ConfigFactory.parseString(reference.replace("= null", "= none"))
                        .getConfig("larder.redis")
                        .entrySet())
                .isNotEmpty()
                .allSatisfy(setting -> assertThat(page).contains("`" + setting.getKey() + "`"));
    }

    private static String unindented(String code) {
        return code.lines().map(String::strip).collect(Collectors.joining("\n"));
    }
}
