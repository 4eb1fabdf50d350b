package dev.larder.core.internal.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.internal.topology.Cluster;
import dev.larder.core.spi.Info;
import dev.larder.core.spi.Node;
import dev.larder.core.spi.Reply;
import dev.larder.core.spi.Request;
import dev.larder.core.spi.ServerId;
import dev.larder.core.spi.Topology;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.params.ScanParams;

/** Walks the keys of every node with {@code SCAN}. */
public final class KeyScanner {

    private static final int PAGE = 1000;
    private static final int MOST_PASSES = 5;

    private final Client client;
    private final Topology topology;
    private final byte @Nullable [] hidden;

    KeyScanner(Client client) {
        this.client = client;
        this.topology = client.groups().topology();
        String record = topology.recordKey();
        this.hidden = record == null ? null : record.getBytes(UTF_8);
    }

    /** Returns the keys that match a glob, fetching a page only when it is needed. */
    public Stream<byte[]> scan(byte[] pattern) {
        Spliterator<List<byte[]>> pages = Spliterators.spliteratorUnknownSize(new Pages(pattern), Spliterator.NONNULL);
        return StreamSupport.stream(pages, false).flatMap(List::stream);
    }

    /** Deletes the keys that start with {@code prefix} and are not {@code spared}, and returns how many there were. */
    public long deletePrefix(byte[] prefix, Predicate<byte[]> spared) {
        LongAdder deleted = new LongAdder();
        scanPrefix(prefix, (node, page) -> deleted.add(unlink(node, page, spared)));
        return deleted.sum();
    }

    /** A key is deleted on the node where it was found; on Cluster that may have changed, and its slot decides. */
    private long unlink(Node node, List<byte[]> page, Predicate<byte[]> spared) {
        Object[] keys = page.stream().filter(spared.negate()).toArray();
        if (keys.length == 0) {
            return 0;
        }
        CommandArguments unlink = new CommandArguments(Command.UNLINK).keys(keys);
        return topology instanceof Cluster
                ? client.executeCommand(new CommandObject<>(unlink, BuilderFactory.LONG))
                : BuilderFactory.LONG.build(call(unlink, node).value());
    }

    /** Scans until a whole pass has seen no key change its node, since such a key may have dodged the scan. */
    void scanPrefix(byte[] prefix, BiConsumer<Node, List<byte[]>> action) {
        byte[] pattern = startingWith(prefix);
        List<Object> before = movements();
        for (int pass = 0; pass < MOST_PASSES; pass++) {
            try {
                for (Pages pages = new Pages(pattern); pages.hasNext(); ) {
                    Node node = pages.node();
                    List<byte[]> page = pages.next();
                    if (!page.isEmpty()) {
                        action.accept(node, page);
                    }
                }
            } catch (JedisConnectionException e) {
                if (before.get(0).equals(client.topologyVersion())) {
                    throw e;
                }
            }
            List<Object> after = movements();
            if (after.equals(before)) {
                return;
            }
            before = after;
        }
        throw new OutcomeUnknownException(
                "the cluster",
                "keys moved between nodes during " + MOST_PASSES + " scans, so some may be missed",
                null);
    }

    /** Returns the glob for keys that start with exactly these bytes. */
    static byte[] startingWith(byte[] prefix) {
        ByteArrayOutputStream glob = new ByteArrayOutputStream();
        for (byte b : prefix) {
            if ("*?[]\\".indexOf(b) >= 0) {
                glob.write('\\');
            }
            glob.write(b);
        }
        glob.write('*');
        return glob.toByteArray();
    }

    /** Returns a value that changes when keys move: the topology's version, and how many keys each node has imported. */
    private List<Object> movements() {
        List<Object> movements = new ArrayList<>();
        if (topology instanceof Cluster cluster) {
            cluster.awaitRefresh(client.newDeadline());
            for (Node node : cluster.nodes()) {
                Reply stats = call(new CommandArguments(Command.INFO).add("commandstats"), node);
                movements.add(stats.failure() == null ? new Info(stats.value()).get("cmdstat_restore-asking") : "");
            }
        }
        movements.add(0, client.topologyVersion());
        return movements;
    }

    private Task call(CommandArguments command, Node node) {
        return client.call(Request.of(command).on(node), client.newDeadline());
    }

    private final class Pages implements Iterator<List<byte[]>> {

        private final byte[] pattern;
        private final List<Node> nodes = Splitter.allNodes(topology);
        private int finishedNodes;
        private byte[] cursor = ScanParams.SCAN_POINTER_START_BINARY;
        private @Nullable ServerId cursorsServer;

        Pages(byte[] pattern) {
            this.pattern = pattern;
        }

        @Override
        public boolean hasNext() {
            return finishedNodes < nodes.size();
        }

        @Override
        public List<byte[]> next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Task task = call(
                    new CommandArguments(Command.SCAN).addObjects(cursor, "MATCH", pattern, "COUNT", PAGE), node());
            List<?> reply = (List<?>) Objects.requireNonNull(task.value());
            if (!isAtStart() && !Objects.equals(task.serverIfKnown(), cursorsServer)) {
                cursor = ScanParams.SCAN_POINTER_START_BINARY; // A cursor means nothing to a restarted server.
                return List.of();
            }
            cursorsServer = task.serverIfKnown();
            cursor = (byte[]) reply.get(0);
            if (isAtStart()) {
                finishedNodes++;
            }
            return ((List<?>) reply.get(1))
                    .stream()
                            .map(byte[].class::cast)
                            .filter(key -> !Arrays.equals(key, hidden))
                            .toList();
        }

        /** Returns the node that the next page comes from. */
        Node node() {
            return nodes.get(finishedNodes);
        }

        private boolean isAtStart() {
            return Arrays.equals(cursor, ScanParams.SCAN_POINTER_START_BINARY);
        }
    }
}
