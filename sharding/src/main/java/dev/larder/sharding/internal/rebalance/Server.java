package dev.larder.sharding.internal.rebalance;

import dev.larder.core.PoolFactory;
import dev.larder.core.RedisSettings;
import dev.larder.core.spi.Info;
import dev.larder.core.spi.NodeFactory.Login;
import dev.larder.sharding.LayoutException;
import dev.larder.sharding.RebalanceException;
import dev.larder.sharding.internal.layout.KeyPage;
import dev.larder.sharding.internal.layout.LayoutRecord;
import dev.larder.sharding.internal.topology.ShardingSettings.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.ConnectionPool;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisException;

/**
 * One database on one server, through a single connection that is never reopened: a server that restarts in mid-move
 * ends the run, and while the connection lives, other rebalancers see it and stay away.
 */
final class Server implements AutoCloseable {

    private final String name;
    private final Endpoint endpoint;
    private final int database;
    private final ConnectionPool pool;
    private final Connection connection;

    Server(String name, Endpoint endpoint, RedisSettings client, Duration timeout) {
        RedisSettings settings = settingsFor(endpoint.login(), client, timeout);
        this.name = name;
        this.endpoint = endpoint;
        this.database = settings.database();
        this.pool = PoolFactory.create(settings, endpoint.address());
        try {
            this.connection = pool.getResource();
        } catch (JedisException e) {
            pool.close();
            throw failure(e);
        }
    }

    private static RedisSettings settingsFor(Login login, RedisSettings client, Duration timeout) {
        RedisSettings.Builder settings = client.toBuilder()
                .clientName("larder-rebalancer")
                .timeout(timeout)
                .database(Objects.requireNonNullElse(login.database(), client.database()))
                .set("pool.min-idle", 0);
        if (login.user() != null || login.password() != null) {
            settings.user(login.user()).password(login.password());
        }
        return settings.build();
    }

    static CommandArguments command(Command command, Object... arguments) {
        return new CommandArguments(command).addObjects(arguments);
    }

    String name() {
        return name;
    }

    int database() {
        return database;
    }

    @Nullable
    Object call(CommandArguments command) {
        return guarded(() -> connection.executeCommand(command));
    }

    long number(CommandArguments command) {
        return BuilderFactory.LONG.build(call(command));
    }

    String text(CommandArguments command) {
        return BuilderFactory.STRING.build(call(command));
    }

    /** Runs one command for each item in one round trip. A refused command's reply is its exception. */
    <T> List<Object> tryEach(List<T> items, Function<T, CommandArguments> command) {
        return guarded(() -> {
            items.forEach(item -> connection.sendCommand(command.apply(item)));
            return connection.getMany(items.size());
        });
    }

    /** Runs one command for each item in one round trip, and throws if any is refused. */
    <T> List<Object> callEach(List<T> items, Function<T, CommandArguments> command) {
        List<Object> replies = tryEach(items, command);
        for (Object reply : replies) {
            if (reply instanceof JedisException refusal) {
                throw failure(refusal);
            }
        }
        return replies;
    }

    /** Hands over every key but the layout record, a page at a time. */
    void scan(Consumer<List<byte[]>> action) {
        KeyPage page = new KeyPage(List.of(), KeyPage.START);
        do {
            page = KeyPage.read(this::call, page.cursor());
            action.accept(page.keys());
        } while (!page.isLast());
    }

    @Nullable
    LayoutRecord record() {
        return guarded(() -> LayoutRecord.read(connection::executeCommand, toString()));
    }

    Info info(String section) {
        return new Info(call(command(Command.INFO, section)));
    }

    @Override
    public void close() {
        try (pool) {
            connection.close();
        }
    }

    @Override
    public String toString() {
        return "Shard " + name + " at " + endpoint.address();
    }

    private <T extends @Nullable Object> T guarded(Supplier<T> work) {
        try {
            return work.get();
        } catch (LayoutException e) {
            throw e;
        } catch (JedisException e) {
            throw failure(e);
        }
    }

    private RebalanceException failure(JedisException cause) {
        return new RebalanceException(this + " failed: " + cause.getMessage(), cause);
    }
}
