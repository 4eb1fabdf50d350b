package dev.larder.verification.drill;

import static dev.larder.verification.drill.fault.ServerFault.CUT_CONNECTIONS;
import static dev.larder.verification.drill.fault.ServerFault.CUT_REPLIES;
import static dev.larder.verification.drill.fault.ServerFault.KILL_AND_FAILOVER;
import static dev.larder.verification.drill.fault.ServerFault.SILENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testkit.Deployment.Kind;
import dev.larder.verification.drill.check.Checker;
import dev.larder.verification.drill.fault.ClientFault;
import dev.larder.verification.drill.fault.ServerFault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Drills mostly wait, so those of Larder run side by side, and meanwhile those that must fail run in turn. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DrillTest {

    private static final Path FOLDER = Path.of("target", "drill");
    private static final long SEED = Long.getLong("drill.seed", 1);
    private static final Map<Kind, Future<Report>> DRILLS = new EnumMap<>(Kind.class);

    @BeforeAll
    static void startDrills() {
        for (Kind topology : Kind.values()) {
            DRILLS.put(topology, Drill.start(Plan.of(topology, SEED, Duration.ZERO, Plan.Size.SMALL), FOLDER));
        }
    }

    @Order(2)
    @ParameterizedTest
    @EnumSource
    void larderKeepsItsPromisesThroughEveryFault(Kind topology) throws Exception {
        Report report = DRILLS.get(topology).get();
        System.out.println(report);

        assertThat(report.violations().size()).as("%s", report).isZero();
        assertThat(report.faults()).hasSize(ServerFault.of(topology).size() + ClientFault.values().length);
        assertThat(report.findings().values()).allMatch(findings -> findings.checks() > 0);
        assertThat(report.nearHits()).isPositive();
    }

    @Order(1)
    @ParameterizedTest
    @EnumSource
    void everyCheckerCatchesTheUsualMistake(Checker checker) throws Exception {
        switch (checker) {
            case WRITES -> Trial.BAD_NETWORK.assertFinds(checker, "A write ran twice");
            case DEADLINES -> Trial.BAD_NETWORK.assertFinds(checker, "ms late");
            case FRESHNESS -> Trial.BAD_NETWORK.assertFinds(checker, "A stale read");
            case CONSERVATION -> Trial.BAD_NETWORK.assertFinds(checker, "Too much loose is gone");
            case ONCE -> Trial.BAD_NETWORK.assertFinds(checker, "took effect more than once");
            case LIMITS -> Trial.BAD_NETWORK.assertFinds(checker, "A customer passes the limit");
            case JOURNAL -> Trial.BAD_NETWORK.assertFinds(checker, "The journal replays to");
            case LEAKS -> Trial.BAD_NETWORK.assertFinds(checker, "A thread is left", "A connection to");
            case DURABILITY -> Trial.FAILOVER.assertFinds(checker, "An acknowledged change is lost");
            case LEDGER -> Trial.FAILOVER.assertFinds(checker, "which the journal does not have");
            case REPLIES -> Trial.KEPT_SOCKET.assertFinds(checker, "The reply is another's");
            case FAILURES -> Trial.KEPT_SOCKET.assertFinds(checker, "ClassCastException");
            case PROGRESS -> Trial.DEAD_SOCKET.assertFinds(checker, "No success");
        }
    }

    /** A drill of faulty code. A mistake shows only if a fault hits it, so the drill may take several seeds. */
    private static final class Trial {
        static final Trial BAD_NETWORK = new Trial(Kit.NAIVE, 1, CUT_REPLIES, CUT_REPLIES, SILENCE);
        static final Trial FAILOVER = new Trial(Kit.NAIVE, 0, KILL_AND_FAILOVER);
        static final Trial KEPT_SOCKET = new Trial(Kit.CARELESS, 0, SILENCE);
        static final Trial DEAD_SOCKET = new Trial(Kit.CARELESS, 0, CUT_CONNECTIONS);

        private static final int SEEDS = 10;

        private final Kit kit;
        private final Plan.Size size;
        private final List<ServerFault> faults;
        private final List<Report> reports = new ArrayList<>();

        Trial(Kit kit, int childJvms, ServerFault... faults) {
            this.kit = kit;
            this.size = new Plan.Size(2, childJvms, 8, 2, Duration.ZERO);
            this.faults = List.of(faults);
        }

        void assertFinds(Checker checker, String... texts) throws Exception {
            for (String text : texts) {
                while (!hasFound(checker, text) && reports.size() < SEEDS) {
                    long seed = SEED + reports.size();
                    Duration patience = Duration.ofMillis(1_500);
                    Plan plan = new Plan(kit, Kind.STANDALONE, seed, Duration.ZERO, size, faults, List.of(), patience);
                    reports.add(Drill.start(plan, FOLDER).get());
                    System.out.println(reports.get(reports.size() - 1));
                }
                assertThat(hasFound(checker, text))
                        .as("%s reports \"%s\"", checker, text)
                        .isTrue();
            }
        }

        private boolean hasFound(Checker checker, String text) {
            return reports.stream()
                    .flatMap(report -> report.findings().get(checker).violations().stream())
                    .anyMatch(violation -> violation.contains(text));
        }
    }
}
