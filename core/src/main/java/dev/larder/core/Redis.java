package dev.larder.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.Config;
import dev.larder.core.internal.routing.Client;
import dev.larder.core.internal.routing.Inspector;
import dev.larder.core.internal.routing.Provider;
import dev.larder.core.internal.routing.Watch;
import dev.larder.core.spi.Gateway;
import dev.larder.core.spi.Names;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandKeyArgumentPreProcessor;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Connection;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.UnifiedJedis;

/**
 * A client with all of Jedis's commands, for one server, Sentinel, Redis Cluster or client-side shards. Thread-safe:
 * make one, share it, and close it when the application ends.
 *
 * <ul>
 *   <li>A reply reaches only the caller that asked, and every call ends within {@code timeout}, plus the time for which it asks to block.
 *   <li>A write is sent at most once. A call that gets no reply throws {@link NotSentException} or {@link
 *       OutcomeUnknownException}. Reads, and writes that certainly did not run, are retried.
 *   <li>One caller's interrupt or timeout does not fail another's call. An interrupted caller fails and keeps its flag.
 * </ul>
 *
 * <p>On several nodes, {@code MGET}, {@code MSET}, {@code DEL}, {@code UNLINK}, {@code EXISTS} and {@code TOUCH} are
 * split by key, and are then not atomic. {@code DBSIZE}, {@code FLUSHDB}, {@code PING} and their like reach every
 * primary. Any other command whose keys lie apart, or that has none, is refused with an {@link
 * IllegalArgumentException} before it is sent.
 */
public final class Redis extends UnifiedJedis {

    private static final int WATCH_ATTEMPTS = 32;
    private static final long WATCH_PAUSE_NANOS = Duration.ofMillis(1).toNanos();

    private final Client client;
    private final RedisSettings settings;

    private Redis(Client client, RedisSettings settings) {
        super(client, new Provider(client), RedisProtocol.RESP2, null);
        this.client = client;
        this.settings = settings;
    }

    /**
     * Connects with the settings in a {@code larder.redis} section.
     *
     * @throws SettingsException if any is wrong
     */
    public static Redis connect(Config section) {
        return connect(RedisSettings.from(section));
    }

    /** Connects to one server, as {@link RedisSettings#from(URI)} describes. */
    public static Redis connect(URI uri) {
        return connect(RedisSettings.from(uri));
    }

    /**
     * Connects. A node that is down is logged and tried again when it is needed, so an application can start during an
     * outage.
     *
     * @throws redis.clients.jedis.exceptions.JedisException if a node refuses the login, or its certificate is refused
     */
    public static Redis connect(RedisSettings settings) {
        return new Redis(Client.start(settings.options(), settings.topology()), settings);
    }

    /** Runs a script where its keys live. Its source is sent only to a server that does not have it. */
    public <T extends @Nullable Object> T run(Script<T> script, List<String> keys, List<String> arguments) {
        return client.run(script, keys, arguments);
    }

    /** Returns a new pipeline. */
    @Override
    public RedisPipeline pipelined() {
        return new RedisPipeline(client, commandObjects);
    }

    /**
     * Runs the commands that {@code body} adds as one transaction, where {@code key} lives. If it throws, none is sent.
     *
     * @return the commands' replies; the error of a command that failed takes its place
     */
    public List<@Nullable Object> transaction(String key, Consumer<RedisTransaction> body) {
        return RedisTransaction.fill(client, commandObjects, client.newTransaction(key), body)
                .execute();
    }

    /** Like {@link #watch(List, int, Consumer)}, with up to 32 attempts. */
    public List<@Nullable Object> watch(List<String> keys, Consumer<RedisTransaction> body) {
        return watch(keys, WATCH_ATTEMPTS, body);
    }

    /**
     * Runs a transaction only if none of {@code keys} changed while {@code body} ran, and otherwise calls it again
     * after a short pause. It reads through this client and adds its writes to the transaction.
     *
     * @return the commands' replies
     * @throws WatchConflictException if the keys changed during every attempt
     */
    public List<@Nullable Object> watch(List<String> keys, int attempts, Consumer<RedisTransaction> body) {
        if (attempts < 1) {
            throw new IllegalArgumentException("attempts must be at least 1, not " + attempts);
        }
        for (int attempt = 0; attempt < attempts; attempt++) {
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(1 + attempt * WATCH_PAUSE_NANOS));
            try (Watch watch = client.watch(keys)) {
                List<@Nullable Object> results =
                        watch.execute(RedisTransaction.fill(client, commandObjects, watch.newTransaction(), body));
                if (results != null) {
                    return results;
                }
            }
        }
        throw new WatchConflictException(keys, attempts);
    }

    /** Returns a transaction that runs, on {@code exec}, where its first key lives. */
    @Override
    public RedisTransaction multi() {
        return transaction(true);
    }

    /** Returns a transaction in Jedis's style; without {@code doMulti} it can watch keys first, and must be closed. */
    @Override
    public RedisTransaction transaction(boolean doMulti) {
        return new RedisTransaction(client, commandObjects, doMulti ? client.newTransaction(null) : null, false);
    }

    /**
     * Lends {@code body} a connection of its own to the node where {@code key} lives, with no routing or retrying. The
     * handle stops working when the body ends, and whatever state it left is not seen by the next user.
     */
    public <T extends @Nullable Object> T withConnection(String key, Function<Jedis, T> body) {
        try (Connection loan = client.lend(key)) {
            return body.apply(new Jedis(loan));
        }
    }

    /**
     * Returns the keys of every node that match a glob, fetched as the stream is read. As with {@code SCAN}, a key may
     * come twice, and one that is added, removed or moved to another node meanwhile may be missed.
     */
    public Stream<String> scanKeys(String pattern) {
        return client.scanner().scan(pattern.getBytes(UTF_8)).map(key -> new String(key, UTF_8));
    }

    /**
     * Deletes every key that starts with {@code prefix}, in which no character is special. It scans, so the servers
     * stay responsive. Larder's own keys are spared unless the prefix starts with {@code larder:}.
     *
     * @return how many keys it deleted
     * @throws IllegalArgumentException if the prefix is empty
     */
    public long deleteByPrefix(String prefix) {
        if (prefix.isEmpty()) {
            throw new IllegalArgumentException("An empty prefix would delete every key; use flushDB for that");
        }
        boolean spareOwn = !prefix.startsWith(Names.RESERVED_PREFIX);
        return client.scanner()
                .deletePrefix(
                        prefix.getBytes(UTF_8),
                        key -> spareOwn && new String(key, UTF_8).startsWith(Names.RESERVED_PREFIX));
    }

    /** Has every primary write a snapshot, and serve nobody meanwhile. It must end within {@code timeout}. */
    public String save() {
        return executeCommand(new CommandObject<>(new CommandArguments(Command.SAVE), BuilderFactory.STRING));
    }

    /** Has every primary start a snapshot in the background; {@link #health} shows when it is written. */
    public String bgsave() {
        return executeCommand(new CommandObject<>(new CommandArguments(Command.BGSAVE), BuilderFactory.STRING));
    }

    /**
     * Asks every primary how it is, all at once. One that does not answer is reported, not thrown.
     *
     * @throws NotSentException if no primary has been discovered yet
     */
    public List<NodeHealth> health() {
        return new Inspector(client).health();
    }

    /** Returns this client's counts for each primary, without any I/O. */
    public List<NodeStats> stats() {
        return new Inspector(client).stats();
    }

    /**
     * Not supported: scripts, watches, scans and the other modules would not see the changed keys.
     *
     * @throws UnsupportedOperationException always
     */
    @Override
    public void setKeyArgumentPreProcessor(CommandKeyArgumentPreProcessor preProcessor) {
        throw new UnsupportedOperationException("Larder does not rewrite keys; put the prefix in the keys themselves");
    }

    /** Returns the settings that this client was made with. */
    public RedisSettings settings() {
        return settings;
    }

    /** Returns this client as Larder's other modules use it. */
    public Gateway gateway() {
        return client;
    }

    /** Fails every call that is waiting, closes every connection and ends every thread. Later calls are refused. */
    @Override
    public void close() {
        client.close();
    }

    Client client() {
        return client;
    }
}
