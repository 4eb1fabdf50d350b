package dev.larder.verification.drill;

import dev.larder.testkit.Deployment;
import dev.larder.testkit.RedisServer;
import dev.larder.verification.drill.check.Evidence;
import dev.larder.verification.drill.fault.Saboteur;
import dev.larder.verification.drill.history.Aftermath;
import dev.larder.verification.drill.history.Op;
import dev.larder.verification.drill.history.Timeline;
import dev.larder.verification.drill.work.Board;
import dev.larder.verification.drill.work.Crew;
import dev.larder.verification.drill.work.Waits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;

/**
 * Runs a {@link Plan}. While the clients work, the calling thread harms the servers and a second one the clients, so
 * the two kinds of fault overlap at random.
 */
final class Drill {

    /** Redis writes to the file before it replies, which is enough when a process dies and its host does not. */
    private static final String[] DURABLE = {"--appendonly", "yes", "--appendfsync", "no"};

    private static final int CLIENT_CALM_FACTOR = 6;

    private final Plan plan;
    private final Deployment deployment;
    private final Board board;
    private final Clients clients;
    private final Timeline timeline;

    private volatile boolean abandoned;

    private Drill(Plan plan, Deployment deployment, Board board, Clients clients, Timeline timeline) {
        this.plan = plan;
        this.deployment = deployment;
        this.board = board;
        this.clients = clients;
        this.timeline = timeline;
    }

    /** Runs on a new thread. Leaves the histories, the timeline and the logs in a new folder under {@code parent}. */
    static FutureTask<Report> start(Plan plan, Path parent) {
        FutureTask<Report> drill = new FutureTask<>(() -> run(plan, parent));
        new Thread(drill, "drill-" + plan.topology()).start();
        return drill;
    }

    private static Report run(Plan plan, Path parent) throws Exception {
        Path folder = Files.createTempDirectory(Files.createDirectories(parent), plan.topology() + "-");
        Board board = new Board(folder);
        Timeline timeline = new Timeline(folder);
        try (Deployment deployment = Deployment.builder(plan.topology())
                        .replicas(1)
                        .proxied()
                        .redisArgs(DURABLE)
                        .start();
                Clients clients = new Clients(plan, folder, deployment.hocon(), board)) {
            return new Drill(plan, deployment, board, clients, timeline).run(folder);
        }
    }

    private Report run(Path folder) throws Exception {
        try (Crew clerk = clients.clerk()) {
            clerk.prepare();
        }
        SplittableRandom random = new SplittableRandom(plan.seed());
        Saboteur saboteur = new Saboteur(deployment, timeline, random.split());
        long start = System.nanoTime();
        clients.start();
        awaitRecovery("the start");
        inflictFaults(saboteur, random);
        Waits.within(
                plan.patience(),
                () -> plan.kit().ops().stream()
                        .allMatch(op -> seats().anyMatch(seat -> board.hasSucceededSince(seat, op, start))));
        Duration length = Duration.ofNanos(System.nanoTime() - start);
        long nearHits = clients.nearHits();

        List<String> leftovers = new ArrayList<>(clients.stop());
        saboteur.settle();
        Waits.within(plan.patience(), () -> connections().isEmpty());
        leftovers.addAll(connections());
        Aftermath aftermath;
        try (Crew clerk = clients.clerk()) {
            aftermath = clerk.inspect();
        }
        Evidence.Duties duties =
                new Evidence.Duties(plan.kit().vitalOps(), plan.kit().ops());
        return Report.of(
                plan, folder, length, nearHits, new Evidence(clients.calls(), timeline, aftermath, leftovers, duties));
    }

    private void inflictFaults(Saboteur saboteur, SplittableRandom random) throws Exception {
        long end = System.nanoTime() + plan.length().toNanos();
        BooleanSupplier timeIsUp = () -> System.nanoTime() - end >= 0;
        SplittableRandom clientRandom = random.split();
        FutureTask<Void> clientFaults = new FutureTask<>(() -> {
            inRounds(plan.clientFaults(), clientRandom, timeIsUp, fault -> {
                rest(clientRandom, plan.size().calm().plusMillis(500).multipliedBy(CLIENT_CALM_FACTOR));
                long start = System.nanoTime();
                clients.inflict(fault, clientRandom);
                timeline.addFault(fault.name(), start);
            });
            return null;
        });
        Thread second = new Thread(clientFaults, "drill-client-faults");
        second.start();
        try {
            inRounds(plan.serverFaults(), random, timeIsUp, fault -> {
                rest(random, plan.size().calm());
                saboteur.inflict(fault);
                awaitRecovery(fault.name());
            });
        } catch (RuntimeException e) {
            abandoned = true;
            throw e;
        } finally {
            second.join();
        }
        clientFaults.get();
        awaitRecovery("the last fault");
    }

    private interface Blow<F> {
        void strike(F fault) throws IOException;
    }

    private <F> void inRounds(List<F> faults, SplittableRandom random, BooleanSupplier timeIsUp, Blow<F> blow)
            throws IOException {
        List<F> round = new ArrayList<>(faults);
        for (int i = 0; !round.isEmpty() && !abandoned && (i < round.size() || !timeIsUp.getAsBoolean()); i++) {
            if (i % round.size() == 0) {
                Collections.shuffle(round, new Random(random.nextLong()));
            }
            blow.strike(round.get(i % round.size()));
        }
    }

    private static void rest(SplittableRandom random, Duration longest) {
        Waits.sleep(Duration.ofMillis(random.nextLong(longest.toMillis() + 1)));
    }

    /** Clients that do not recover are for a checker to report; in a drill of Larder they end the faults. */
    private void awaitRecovery(String fault) {
        long healed = System.nanoTime();
        List<Op> vital = plan.kit().vitalOps();
        List<Integer> seats = new ArrayList<>(seats().boxed().toList());
        boolean recovered = Waits.within(plan.patience(), () -> {
            seats.removeIf(clients::isOut);
            return seats.stream()
                    .allMatch(seat -> vital.stream().allMatch(op -> board.hasSucceededSince(seat, op, healed)));
        });
        timeline.addRecovery(fault, healed, seats);
        if (!recovered && plan.kit() == Kit.LARDER) {
            abandoned = true;
        }
    }

    private IntStream seats() {
        return IntStream.range(0, plan.size().clients());
    }

    private List<String> connections() {
        return Stream.concat(deployment.servers().stream(), deployment.sentinels().stream())
                .flatMap(Drill::connectionsTo)
                .toList();
    }

    private static Stream<String> connectionsTo(RedisServer server) {
        return server.call(Jedis::clientList)
                .lines()
                .filter(line -> line.contains(" name=drill-"))
                .map(line -> "A connection to " + server + " is left: " + line);
    }
}
