package dev.larder.testkit;

import dev.larder.testkit.internal.net.Port;
import dev.larder.testkit.internal.net.TlsFiles;
import dev.larder.testkit.internal.process.Child;
import dev.larder.testkit.internal.process.RedisBinary;
import dev.larder.testkit.internal.process.RedisConf;
import dev.larder.testkit.internal.process.Scratch;
import dev.larder.testkit.internal.waiting.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;

/**
 * A real Redis process on a free loopback port, with a temporary folder. It ends with {@link #close()}, or with this
 * JVM at the latest, even if the JVM is killed.
 *
 * <p>The binary is the one that the environment variable {@code REDIS_SERVER} names (a path, or {@code bundled}), else
 * {@code redis-server} or {@code valkey-server} on the PATH, else a bundled Redis 6.2. Safe for use by several threads.
 */
public final class RedisServer implements AutoCloseable {
    private static final List<String> DATA_DEFAULTS = List.of(
            "--save \"\"", "--repl-diskless-sync yes", "--repl-diskless-sync-delay 0", "--rdb-del-sync-files yes");
    private static final int CLIENT_TIMEOUT_MILLIS = 10_000;
    private static final int PORT_ATTEMPTS = 5;

    private final Port port;
    private final Path directory;
    private final List<String> args;
    private final boolean sentinel;
    private final @Nullable TlsFiles tls;
    private volatile Child process;
    private boolean closed;

    private RedisServer(Port port, Path directory, List<String> args, boolean sentinel, @Nullable TlsFiles tls) {
        this.port = port;
        this.directory = directory;
        this.args = args;
        this.sentinel = sentinel;
        this.tls = tls;
        String listen = tls == null ? "--port " : "--port 0\ntls-port ";
        List<String> all = new ArrayList<>(List.of("--bind " + Port.HOST, listen + port.number()));
        all.addAll(List.of("--dir", directory.toString()));
        all.addAll(sentinel ? List.of() : DATA_DEFAULTS);
        all.addAll(tls == null ? List.of() : tls.redisArgs());
        all.addAll(args);
        try {
            Files.writeString(configFile(), RedisConf.of(all));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process = launch();
    }

    /**
     * Starts a server and waits until it takes commands. It saves nothing unless the arguments ask for it.
     *
     * @param redisArgs as on Redis's command line, such as {@code "--appendonly", "yes"}
     * @throws IllegalArgumentException if an argument sets the address, the folder or the log
     * @throws IllegalStateException if the server does not start; the message has its log
     */
    public static RedisServer start(String... redisArgs) {
        return start(number -> List.of(redisArgs), false, null);
    }

    /** Starts a server that asks for the password, and that gives it to its primary if it becomes a replica. */
    public static RedisServer startWithPassword(String password, String... redisArgs) {
        List<String> all = new ArrayList<>(passwordArgs(password));
        all.addAll(List.of(redisArgs));
        return start(number -> all, false, null);
    }

    /**
     * Starts a server that speaks only TLS. Add {@code "--tls-auth-clients", "yes"} to demand client certificates.
     *
     * @param certificate the server's certificate, in PEM
     * @param key its private key, in PEM (PKCS#8, not encrypted)
     * @param authority the certificate that signs those of clients, in PEM
     * @see #supportsTls()
     */
    public static RedisServer startTls(Path certificate, Path key, Path authority, String... redisArgs) {
        return start(number -> List.of(redisArgs), false, new TlsFiles(certificate, key, authority));
    }

    /** Whether the binary was built with TLS. */
    public static boolean supportsTls() {
        return RedisBinary.get().supportsTls();
    }

    static List<String> passwordArgs(String password) {
        return List.of("--requirepass", password, "--masterauth", password);
    }

    static RedisServer start(Function<Integer, List<String>> argsForPort, boolean sentinel, @Nullable TlsFiles tls) {
        for (int attempt = 1; ; attempt++) {
            Path directory = Scratch.create("redis");
            Port port = Port.reserve();
            try {
                List<String> args = argsForPort.apply(port.number());
                RedisConf.check(args);
                return new RedisServer(port, directory, args, sentinel, tls);
            } catch (RuntimeException e) {
                port.close();
                Scratch.delete(directory);
                if (attempt == PORT_ATTEMPTS || !String.valueOf(e.getMessage()).contains("already in use")) {
                    throw e;
                }
            }
        }
    }

    /** Learns of readiness from the log: an answer on the port might come from a program that took it first. */
    private Child launch() {
        List<String> command = new ArrayList<>(
                List.of(RedisBinary.get().path().toString(), configFile().toString()));
        if (sentinel) {
            command.add("--sentinel");
        }
        String ready = sentinel ? "Sentinel ID is" : "Ready to accept connections";
        Child child = Child.start(command, directory.resolve("redis.log"));
        try {
            Await.until(
                    this + " has started",
                    () -> !child.isAlive() || child.output().contains(ready));
            if (!child.isAlive()) {
                throw new IllegalStateException(this + " did not start:\n" + child.output());
            }
            return child;
        } catch (RuntimeException e) {
            child.kill();
            throw e;
        }
    }

    /** Where the server listens. */
    public HostAndPort address() {
        return port.address();
    }

    /** The port, which a restart keeps. */
    public int port() {
        return port.number();
    }

    /** A {@code redis://} or {@code rediss://} URI, without credentials. */
    public URI uri() {
        return URI.create((tls == null ? "redis://" : "rediss://") + address());
    }

    /** The id of the latest process. */
    public long pid() {
        return process.pid();
    }

    /** The folder of the server's config, log, snapshot and append-only files. */
    public Path directory() {
        return directory;
    }

    /** What the latest process has logged. */
    public String log() {
        return process.output();
    }

    /** Whether the process is alive and not frozen. */
    public boolean isRunning() {
        return process.isAlive() && !process.isFrozen();
    }

    /** A new connection, logged in with the password that the server was started with. The caller closes it. */
    public Jedis client() {
        return connect(address(), "--requirepass");
    }

    private Jedis connect(HostAndPort address, String passwordOption) {
        JedisClientConfig config = DefaultJedisClientConfig.builder()
                .timeoutMillis(CLIENT_TIMEOUT_MILLIS)
                .password(RedisConf.valueOf(passwordOption, args).orElse(null))
                .autoNegotiateProtocol(false)
                .build();
        TlsFiles files = tls;
        return files == null
                ? new Jedis(address, config)
                : new Jedis(() -> files.connect(address, CLIENT_TIMEOUT_MILLIS), config);
    }

    /** Runs commands on a new connection, closes it, and returns their result. */
    public <T extends @Nullable Object> T call(Function<Jedis, T> commands) {
        try (Jedis jedis = client()) {
            return commands.apply(jedis);
        }
    }

    /** Ends the process with {@code kill -9}, if it is alive, and waits until it has gone. */
    public synchronized void kill() {
        process.killWithForks();
    }

    /** Shuts the server down in good order, so that it saves if it is set to, and waits until it has gone. */
    public synchronized void stop() {
        process.terminate();
    }

    /** Kills the server if it is alive, and starts it on the same port and folder. A replica stays a replica. */
    public synchronized void restart() {
        if (closed) {
            throw new IllegalStateException(this + " is closed");
        }
        process.killWithForks();
        process = launch();
    }

    /** Suspends the process. Its connections stay open, and new ones are accepted, but nothing is answered. */
    public synchronized void freeze() {
        process.freeze();
    }

    /** Lets the process go on, if it is frozen. */
    public synchronized void thaw() {
        process.thaw();
    }

    synchronized void revive() {
        thaw();
        if (!isRunning()) {
            restart();
        }
    }

    /** Replicates the server at the address, which may be a proxy's, and waits until {@code WAIT} counts this one. */
    public void replicaOf(HostAndPort primary) {
        call(jedis -> jedis.replicaof(primary.getHost(), primary.getPort()));
        keepRole("replicaof " + primary.getHost() + " " + primary.getPort());
        Await.until(this + " replicates " + primary, () -> receivesFrom(primary));
    }

    /** Turns a replica into a primary. */
    public void promote() {
        call(Jedis::replicaofNoOne);
        keepRole("");
    }

    /**
     * A link is "up" before the primary streams to it. A WAIT that cannot be met puts a request for acknowledgement in
     * the stream, without touching any data, and so shows whether the stream flows.
     */
    boolean receivesFrom(HostAndPort primary) {
        if (!replication("master_link_status").equals("up")) {
            return false;
        }
        try (Jedis source = connect(primary, "--masterauth")) {
            long before = Long.parseLong(replication(source, "master_repl_offset"));
            source.waitReplicas(Integer.MAX_VALUE, 1);
            return Long.parseLong(replication("master_repl_offset")) > before;
        }
    }

    /** A field of {@code INFO replication}, or "" if it is absent. */
    String replication(String field) {
        return call(jedis -> replication(jedis, field));
    }

    private static String replication(Jedis jedis, String field) {
        return jedis.info("replication")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    private synchronized void keepRole(String directive) {
        try {
            List<String> lines = new ArrayList<>(Files.readAllLines(configFile()));
            lines.removeIf(line -> line.isEmpty() || line.startsWith("replicaof "));
            lines.add(directive);
            Files.write(configFile(), lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path configFile() {
        return directory.resolve("redis.conf");
    }

    /** Kills the server, removes its folder and gives up its port. Closing twice does nothing. */
    @Override
    public synchronized void close() {
        closed = true;
        process.killWithForks();
        port.close();
        Scratch.delete(directory);
    }

    @Override
    public String toString() {
        return (sentinel ? "sentinel " : "redis ") + address();
    }
}
