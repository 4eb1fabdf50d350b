package dev.larder.verification.drill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.verification.drill.history.Call.Caller;
import dev.larder.verification.drill.work.Board;
import dev.larder.verification.drill.work.Crew;
import dev.larder.verification.drill.work.Post;
import dev.larder.verification.drill.work.Terms;
import dev.larder.verification.drill.work.Waits;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A client in a JVM of its own, which takes orders on its standard input. */
public final class ClientMain {

    static final String INTERRUPT = "interrupt";
    static final String DIE_AFTER_COMMIT = "die after commit";
    static final String STOP = "stop";

    static final String WORKING = "The client is at work";
    static final String THREAD_LEFT = "A thread is left: ";
    static final String STOPPED = "The client has stopped";

    private static final Pattern JDK_THREADS =
            Pattern.compile("ForkJoinPool.*|VirtualThread.*|.*Poller.*|Attach Listener");

    private static volatile boolean doomed;

    private ClientMain() {}

    static String[] arguments(Plan plan, Path folder, Caller caller, String hocon) {
        return List.of(
                        plan.kit(),
                        folder,
                        caller.seat(),
                        caller.life(),
                        hocon,
                        plan.seed(),
                        plan.size().workers(),
                        plan.size().pace(),
                        plan.patience())
                .stream()
                .map(Object::toString)
                .toArray(String[]::new);
    }

    public static void main(String[] args) throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        Path folder = Path.of(args[1]);
        Caller caller = new Caller(Integer.parseInt(args[2]), Integer.parseInt(args[3]));
        Post post = new Post(caller, args[4], Terms.TIMEOUT, new Board(folder), ClientMain::dieIfDoomed);
        try (Crew crew = new Crew(post, Kit.valueOf(args[0]).connect(post), folder, Long.parseLong(args[5]))) {
            crew.start(Integer.parseInt(args[6]), Integer.parseInt(args[7]));
            System.out.println(WORKING);
            for (String order = orders.readLine(); order != null && !order.equals(STOP); order = orders.readLine()) {
                if (order.equals(INTERRUPT)) {
                    crew.interruptOne();
                }
                doomed |= order.equals(DIE_AFTER_COMMIT);
            }
        }
        Waits.within(Duration.parse(args[8]), () -> threadsSince(before).isEmpty());
        threadsSince(before).forEach(name -> System.out.println(THREAD_LEFT + name));
        System.out.println(STOPPED);
        // Ending now would close any connection that is left.
        orders.readLine();
    }

    private static void dieIfDoomed() {
        if (doomed) {
            Runtime.getRuntime().halt(1);
        }
    }

    private static List<String> threadsSince(Set<Thread> before) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> !JDK_THREADS.matcher(name).matches())
                .toList();
    }
}
