package dev.larder.core.internal.wire;

import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Line;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.exceptions.JedisDataException;

/** A wire for a single owner, with the user's exceptions in place of faults. */
record WireLine(Wire wire) implements Line {

    @Override
    public @Nullable Object call(CommandArguments command, Deadline deadline) {
        send(command, deadline);
        return receive(deadline);
    }

    @Override
    public void send(CommandArguments command, Deadline deadline) {
        write(
                () -> {
                    wire.out().write(command);
                    wire.out().flush();
                },
                deadline);
    }

    void write(Runnable writing, Deadline deadline) {
        wire.arm(deadline);
        try {
            writing.run();
        } catch (RuntimeException e) {
            throw lose(e);
        } finally {
            wire.disarm();
        }
    }

    @Nullable
    Object receive(Deadline deadline) {
        wire.arm(deadline);
        try {
            return receive();
        } finally {
            wire.disarm();
        }
    }

    @Override
    public @Nullable Object receive() {
        Object reply;
        try {
            reply = wire.read();
        } catch (RuntimeException e) {
            throw lose(e);
        }
        if (reply instanceof JedisDataException error) {
            throw error;
        }
        return reply;
    }

    @Override
    public void close() {
        wire.disconnect();
    }

    private RuntimeException lose(RuntimeException failure) {
        return wire.lose(failure).toException(wire.endpoint().name());
    }
}
