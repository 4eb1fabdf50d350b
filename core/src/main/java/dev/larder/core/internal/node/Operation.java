package dev.larder.core.internal.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.core.Script;
import dev.larder.core.internal.wire.Wire;
import dev.larder.core.spi.ServerId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.BuilderFactory;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.CommandObject;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * Commands that go out back to back on one connection, and whose replies make one answer. Immutable, because one thread
 * may write it while another reads its replies.
 */
public sealed interface Operation {

    /** Writes the commands, without flushing. */
    void write(Wire wire);

    /** Reads all their replies and returns the answer, which may be the server's error. */
    @Nullable
    Object read(Wire wire);

    /** One command. */
    record Single(CommandArguments command) implements Operation {
        @Override
        public void write(Wire wire) {
            wire.out().write(command);
        }

        @Override
        public @Nullable Object read(Wire wire) {
            return wire.read();
        }
    }

    /** A command that Jedis has to run itself, since it keeps state for it on the connection. */
    record Prepared(CommandObject<?> command) implements Operation {
        @Override
        public void write(Wire wire) {}

        @Override
        public @Nullable Object read(Wire wire) {
            try {
                return BuilderFactory.STRING.equals(command.getBuilder())
                        ? String.valueOf(wire.executeCommand(command)).getBytes(UTF_8)
                        : wire.executeCommand(command.getArguments());
            } catch (JedisDataException error) {
                return error;
            }
        }
    }

    /** A script, by its hash or with its source. If it {@code needsServer}, it is sent only to one that is known. */
    record Evaluation(
            Script<?> script,
            List<byte[]> keys,
            Function<ServerId, List<byte[]>> arguments,
            boolean needsServer,
            boolean withSource)
            implements Operation {

        private static final ServerId NOBODY = new ServerId("", 0);

        public Evaluation sendingSource() {
            return new Evaluation(script, keys, arguments, needsServer, true);
        }

        @Override
        public void write(Wire wire) {
            ServerId server = needsServer ? wire.server() : NOBODY;
            if (server == null) {
                wire.out().write(new CommandArguments(Command.PING)); // Every operation has a reply.
            } else {
                CommandArguments command = withSource
                        ? new CommandArguments(Command.EVAL).add(script.source())
                        : new CommandArguments(Command.EVALSHA).add(script.sha1());
                command.add(keys.size());
                keys.forEach(key -> command.add(new Uncopied(key)));
                arguments.apply(server).forEach(argument -> command.add(new Uncopied(argument)));
                wire.out().write(command);
            }
        }

        @Override
        public @Nullable Object read(Wire wire) {
            Object reply = wire.read();
            return needsServer && wire.server() == null ? unknownServer() : reply;
        }
    }

    /** {@code MULTI}, commands and {@code EXEC}. The answer is {@code EXEC}'s. */
    record Atomic(List<CommandArguments> commands) implements Operation {

        private static final CommandArguments MULTI = new CommandArguments(Command.MULTI);
        private static final CommandArguments EXEC = new CommandArguments(Command.EXEC);

        @Override
        public void write(Wire wire) {
            wire.out().write(MULTI);
            commands.forEach(wire.out()::write);
            wire.out().write(EXEC);
        }

        /** An aborted transaction answers with the error that aborted it, so a redirection can be followed. */
        @Override
        public @Nullable Object read(Wire wire) {
            Object begun = wire.read();
            JedisDataException firstError = null;
            boolean accepted = false;
            for (int i = 0; i < commands.size(); i++) {
                if (!(wire.read() instanceof JedisDataException error)) {
                    accepted = true;
                } else if (firstError == null) {
                    firstError = error;
                }
            }
            Object result = wire.read();
            if (begun instanceof JedisDataException refusal) {
                return accepted ? new Unguarded(refusal) : refusal;
            }
            return result instanceof JedisDataException && firstError != null ? firstError : result;
        }
    }

    /** The answer of a transaction whose commands ran although its {@code MULTI} was refused. */
    record Unguarded(JedisDataException refusal) {}

    /** An operation that a Cluster node should accept for a slot that it is importing. */
    record Asking(Operation operation) implements Operation {

        private static final CommandArguments ASKING = new CommandArguments(Command.ASKING);

        @Override
        public void write(Wire wire) {
            wire.out().write(ASKING);
            operation.write(wire);
        }

        @Override
        public @Nullable Object read(Wire wire) {
            wire.read();
            return operation.read(wire);
        }
    }

    /** An operation and then a {@code WAIT}. The answer is the operation's error, or else {@link Acknowledged}. */
    record Replicated(Operation operation, CommandArguments waitCommand) implements Operation {
        @Override
        public void write(Wire wire) {
            operation.write(wire);
            wire.out().write(waitCommand);
        }

        @Override
        public Object read(Wire wire) {
            Object answer = operation.read(wire);
            Object waited = wire.read();
            return answer instanceof JedisDataException ? answer : new Acknowledged(answer, waited);
        }
    }

    /** What an operation answered, and what the {@code WAIT} after it did. */
    record Acknowledged(@Nullable Object answer, @Nullable Object waited) {}

    /** Returns the error for a module that must know the server and cannot. */
    static JedisDataException unknownServer() {
        return new JedisAccessControlException("Larder notices restarts and failovers through INFO, which this user may"
                + " not run; allow it with ACL SETUSER <user> +info");
    }

    /** An argument that spares the copy which Jedis makes of every array. */
    final class Uncopied implements Rawable {
        private final byte[] bytes;

        Uncopied(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public byte[] getRaw() {
            return bytes;
        }
    }
}
