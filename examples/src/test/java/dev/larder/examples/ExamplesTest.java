package dev.larder.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testkit.ChildJvm;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Each example as it runs with no set-up. */
class ExamplesTest {

    @Test
    void shopIsTheDefaultAndItsJvmEndsByItself() {
        try (ChildJvm jvm = ChildJvm.start(Launcher.class)) {
            assertThat(jvm.awaitExit()).as("%s", jvm.lines()).isZero();
            String report = String.join("\n", jvm.lines());
            assertThat(report)
                    .contains("1000 database reads, 19000 reads saved", "was 69.99, is 59.99")
                    .contains("sold 10, refused 990, left 0")
                    .doesNotContain("WARN", "INFO", "SLF4J");
            assertThat(sum(numbers(report, "\\{a=(.*)}"))).isEqualTo(1000);
        }
    }

    @Test
    void unknownNameListsTheExamples() {
        try (ChildJvm jvm = ChildJvm.start(Launcher.class, "shpo")) {
            assertThat(jvm.awaitExit()).isEqualTo(2);
            assertThat(String.join("\n", jvm.lines()))
                    .contains("no example \"shpo\"", "shop", "types", "persistence", "sharding", "items")
                    .contains("banners", "flash-sale", "server", "rebalance");
        }
    }

    @Test
    void exampleNamedByThePropertyGetsEveryArgument() {
        try (ChildJvm jvm = ChildJvm.start(WithProperty.class, "plan", "no-old.conf", "no-new.conf")) {
            assertThat(jvm.awaitExit()).isNotZero();
            assertThat(String.join("\n", jvm.lines())).contains("no-old.conf cannot be read");
        }
    }

    /** Stands for {@code -Dexample=rebalance}. */
    static final class WithProperty {
        public static void main(String[] args) {
            System.setProperty("example", "rebalance");
            Launcher.main(args);
        }
    }

    @Test
    void failedCheckGivesStatusOne() {
        Run run = Run.of((settings, report) -> {
            report.check("the books balance", false);
            report.check("the sun shines", true);
        });
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).contains("FAILED the books balance", "ok the sun shines");
    }

    @Test
    void typesShowsEachTypeATransactionAndAPipeline() {
        assertThat(Run.of(Types::run).report())
                .contains(
                        "String china",
                        "List took pick, leaving [pack, ship]",
                        "Intersection [battery, lens]",
                        "Union [battery, lens, sim, tripod]",
                        "Sorted set [lamp, phone, kettle]",
                        "Hash {cash=100, points=0}",
                        "Transaction replies [70, 300]",
                        "Pipeline visits 1, cash 70");
    }

    @Test
    void persistenceShowsWhatSurvivesAKill() {
        assertThat(Run.of(Persistence::run).report()).contains("Nothing 0 keys", "RDB 100 keys", "AOF 200 keys");
    }

    @Test
    void shardingMovesAQuarterOfTheKeysExceptByModulo() {
        String report = Run.of(Sharding::run).report();
        for (String strategy : List.of("slots", "modulo", "jedis-2.9", "jedis-3")) {
            List<Integer> row = numbers(report, strategy + " (.*)");
            assertThat(sum(row.subList(0, 3))).isEqualTo(1000);
            assertThat(sum(row.subList(3, 7))).isEqualTo(1000);
            if (strategy.equals("modulo")) {
                assertThat(row.get(7)).isBetween(700, 800);
            } else {
                assertThat(row.get(7)).isEqualTo(row.get(6)).isBetween(180, 320);
            }
        }
    }

    @Test
    void itemsAreHashesAndAreClearedByPrefix() {
        assertThat(Run.of(Items::run).report())
                .containsPattern("Hash item_1 .*price=24.90.*Kettle")
                .containsPattern("Hash student:7 .*maths=91")
                .contains("Item[id=1, title=Kettle, price=24.90, stock=12]", "examined=2026-06-12]")
                .contains("the items, leaving [student:7]", "the students, leaving []");
    }

    @Test
    void bannersReloadOnlyTheCategoriesThatChanged() {
        assertThat(Run.of(Banners::run).report())
                .containsPattern("Read again .*; 0 database reads")
                .contains(
                        "SALE has 3 matches; page 2 is [Shed sale]",
                        "Moved home [New phones], garden [Spring seeds, Shed sale], kitchen [Kettle sale]; 2 database",
                        "Deleted 2 home [], garden [Spring seeds, Shed sale], kitchen []; 2 database",
                        "its own TTL");
    }

    @Test
    void lostRepliesCostTheBareScriptUnitsAndTheInventoryNone() {
        assertThat(Run.of(FlashSale::run).report())
                .contains("Bare script 0 10 990 0 0", "Bare script 3 7 993 0 3", "Inventory 3 10 990 0 0");
    }

    /** Returns the numbers in the first group of the first match. */
    private static List<Integer> numbers(String report, String pattern) {
        String group = Pattern.compile(pattern)
                .matcher(report)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        return Arrays.stream(group.split("\\D+", -1))
                .filter(digits -> !digits.isEmpty())
                .map(Integer::valueOf)
                .toList();
    }

    private static int sum(List<Integer> numbers) {
        return numbers.stream().mapToInt(Integer::intValue).sum();
    }
}
