package dev.larder.core.internal.topology;

import dev.larder.core.NotSentException;
import dev.larder.core.internal.node.Nodes;
import dev.larder.core.internal.node.ServerNode;
import dev.larder.core.internal.wire.Endpoint;
import dev.larder.core.internal.wire.Fault;
import dev.larder.core.internal.wire.Transport;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Line;
import dev.larder.core.spi.Node;
import dev.larder.core.spi.NodeFactory.Login;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * One primary, whose address the sentinels know.
 *
 * <p>A thread for each sentinel asks it again and again, because an announcement can be missed and a question cannot.
 * Sentinels learn of a failover at different times, so the answer with the highest configuration epoch wins. Those
 * threads change the state under {@code lock}; callers read {@code primary}.
 */
final class Sentinel implements Unpartitioned, Discovered {

    private static final Logger log = LoggerFactory.getLogger(Sentinel.class);

    private record Answer(long epoch, HostAndPort address) {}

    private final Nodes nodes;
    private final Transport transport;
    private final String master;
    private final int sentinels;
    private final ReentrantLock lock = new ReentrantLock();
    private final Map<Endpoint, Answer> answers = new HashMap<>();
    private long epoch = -1;

    private volatile @Nullable ServerNode primary;
    private volatile long version;
    private volatile Deadline suspectedUntil = Deadline.after(Duration.ZERO);
    private volatile @Nullable RuntimeException lastFailure;

    private Sentinel(Nodes nodes, String master, int sentinels) {
        this.nodes = nodes;
        this.transport = nodes.transport();
        this.master = master;
        this.sentinels = sentinels;
    }

    /** Returns once every sentinel has answered or failed; throws if none knew the primary and one said why. */
    static Sentinel start(Nodes nodes, String master, List<HostAndPort> addresses, Login login, Duration interval) {
        Sentinel topology = new Sentinel(nodes, master, addresses.size());
        List<CompletableFuture<@Nullable RuntimeException>> firstAnswers = new ArrayList<>();
        for (HostAndPort address : addresses) {
            Login onDatabaseZero = new Login(login.user(), login.password(), 0);
            Endpoint sentinel =
                    new Endpoint(nodes.transport(), "sentinel " + address, address, onDatabaseZero, Endpoint.NO_CHECK);
            CompletableFuture<@Nullable RuntimeException> first = new CompletableFuture<>();
            firstAnswers.add(first);
            nodes.transport().threads().start(sentinel.name(), () -> topology.follow(sentinel, interval, first));
        }
        firstAnswers.forEach(CompletableFuture::join);
        for (CompletableFuture<@Nullable RuntimeException> first : firstAnswers) {
            RuntimeException failure = first.join();
            if (topology.primary == null && failure != null && Fault.isRejection(failure)) {
                throw failure;
            }
        }
        return topology;
    }

    @Override
    public Node nodeOf(int group) {
        ServerNode node = primary;
        if (node == null) {
            RuntimeException cause = lastFailure;
            throw new NotSentException(
                    master,
                    "no sentinel has named its primary" + (cause == null ? "" : "; " + cause.getMessage()),
                    cause);
        }
        return node;
    }

    @Override
    public List<Node> nodes() {
        ServerNode node = primary;
        return node == null ? List.of() : List.of(node);
    }

    @Override
    public void suspect(Node node) {
        if (node.equals(primary)) {
            suspectedUntil = Deadline.after(transport.timeout());
        }
    }

    @Override
    public long version() {
        return version;
    }

    private void follow(Endpoint sentinel, Duration interval, CompletableFuture<@Nullable RuntimeException> first) {
        try {
            while (!transport.isClosed()) {
                try (Line line = sentinel.openLine(Deadline.after(transport.timeout()))) {
                    while (!transport.isClosed()) {
                        hear(sentinel, ask(line));
                        first.complete(null);
                        TimeUnit.NANOSECONDS.sleep(interval.toNanos());
                    }
                } catch (RuntimeException e) {
                    log.debug("{} did not name the primary of {}", sentinel.name(), master, e);
                    lastFailure = e;
                    hear(sentinel, null);
                    first.complete(e);
                    TimeUnit.NANOSECONDS.sleep(interval.toNanos());
                }
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } finally {
            first.complete(null);
        }
    }

    /** During a failover only the second question has the new address, and only the first has the epoch. */
    private Answer ask(Line line) {
        Deadline deadline = Deadline.after(transport.timeout());
        try {
            Map<String, String> state = BuilderFactory.STRING_MAP.build(line.call(question("MASTER"), deadline));
            List<String> address =
                    BuilderFactory.STRING_LIST.build(line.call(question("GET-MASTER-ADDR-BY-NAME"), deadline));
            return new Answer(
                    Long.parseLong(state.getOrDefault("config-epoch", "0")),
                    new HostAndPort(address.get(0), Integer.parseInt(address.get(1))));
        } catch (JedisDataException e) {
            throw new JedisDataException(
                    "The sentinel does not give the primary of " + master + ": " + e.getMessage(), e);
        }
    }

    private CommandArguments question(String subcommand) {
        return new CommandArguments(Command.SENTINEL).add(subcommand).add(master);
    }

    private void hear(Endpoint sentinel, @Nullable Answer answer) {
        lock.lock();
        try {
            if (answer == null) {
                answers.remove(sentinel);
                return;
            }
            answers.put(sentinel, answer);
            if (answer.epoch() > epoch || sentinelsWereRebuilt(answer)) {
                epoch = answer.epoch();
                moveTo(answer.address());
            }
        } finally {
            lock.unlock();
        }
    }

    /** Epochs start again when sentinels lose their state. Believe a unanimous majority, if our primary is failing. */
    private boolean sentinelsWereRebuilt(Answer answer) {
        return !suspectedUntil.hasPassed()
                && answers.size() > sentinels / 2
                && answers.values().stream().allMatch(answer::equals);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    private void moveTo(HostAndPort address) {
        ServerNode old = primary;
        if (old != null && old.address().equals(address)) {
            return;
        }
        primary = nodes.create(address.toString(), address, new Login(null, null, null), Sentinel::requirePrimary);
        suspectedUntil = Deadline.after(Duration.ZERO);
        version++;
        if (old != null) {
            log.info("The primary of {} has moved from {} to {}", master, old.address(), address);
            nodes.retire(old);
        }
    }

    /** A replica would answer reads, with old data. */
    private static void requirePrimary(Line line, Deadline deadline) {
        Object role;
        try {
            role = line.call(new CommandArguments(Command.ROLE), deadline);
        } catch (JedisAccessControlException barred) {
            return;
        }
        if (role instanceof List<?> fields && !"master".equals(BuilderFactory.STRING.build(fields.get(0)))) {
            throw new JedisConnectionException("it is a replica now");
        }
    }
}
