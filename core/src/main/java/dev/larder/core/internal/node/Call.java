package dev.larder.core.internal.node;

import dev.larder.core.internal.wire.Fault;
import dev.larder.core.internal.wire.Wire;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Handoff;
import dev.larder.core.spi.ServerId;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to run some operations, in order, on one connection.
 *
 * <p>The caller makes it and reads the result; the I/O is its own or other threads'. Those may still be filling in
 * answers after the caller has given up, so {@code answered} publishes each answer.
 */
public final class Call extends Handoff {

    private final List<Operation> operations;
    private final Mode mode;
    private final Deadline deadline;
    private final long blockNanos;
    private final @Nullable Object[] answers;
    private @Nullable ServerId server;
    private volatile int answered;
    private volatile @Nullable Fault fault;

    /** The connection that it was queued on; the caller's field. */
    @Nullable
    SharedConnection queuedOn;

    /** The wire of a {@link Mode#KEPT} call that succeeded; the caller's field. */
    @Nullable
    Wire kept;

    /** When the shared connection's writer took it. */
    long writtenAt;

    /** The work of the client's thread that runs it on a pooled connection; the caller's field. */
    @Nullable
    Future<?> worker;

    /** Makes a call that is sent by {@code deadline}, and answered at most {@code blockNanos} after that. */
    public Call(List<Operation> operations, Mode mode, Deadline deadline, long blockNanos) {
        this.blockNanos = blockNanos;
        this.operations = operations;
        this.mode = mode;
        this.deadline = deadline;
        this.answers = new Object[operations.size()];
    }

    /** Returns how many operations, from the first, have their answer. The {@link #fault} applies to the rest. */
    public int answered() {
        return answered;
    }

    public @Nullable Object answer(int index) {
        return answers[index];
    }

    public @Nullable ServerId server() {
        return server;
    }

    public Fault fault() {
        return Objects.requireNonNull(fault);
    }

    public @Nullable Wire kept() {
        return kept;
    }

    Mode mode() {
        return mode;
    }

    Deadline deadline() {
        return deadline;
    }

    Deadline replyDeadline() {
        return new Deadline(deadline.nanoTime() + blockNanos);
    }

    int size() {
        return answers.length;
    }

    void write(Wire wire) {
        for (int i = 0; i < answers.length; i++) {
            operations.get(i).write(wire);
        }
    }

    void read(Wire wire) {
        server = wire.server();
        for (int i = 0; i < answers.length; i++) {
            answers[i] = operations.get(i).read(wire);
            answered = i + 1;
        }
    }

    void fail(Fault cause) {
        fault = cause;
    }

    /** Fails a call that has not been claimed, and wakes its caller. */
    void turnAway(Fault cause) {
        if (claim()) {
            fail(cause);
            finish();
        }
    }
}
