package dev.larder.verification.drill.work;

import dev.larder.verification.drill.history.Call;
import dev.larder.verification.drill.history.Call.Caller;
import dev.larder.verification.drill.history.Ending;
import dev.larder.verification.drill.history.History;
import dev.larder.verification.drill.history.Op;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A thread that makes calls and records them. Other threads only {@link #interrupt} and {@link #stop} it. */
public final class Worker {

    /** All workers of all clients wake together, so that even a light load has races, batches and queues. */
    private static final long TICK = Duration.ofMillis(40).toNanos();

    private final Caller caller;
    private final History history;
    private final Board board;
    private final Pulse pulse;
    private final SplittableRandom random;

    private Thread thread;
    private boolean interrupted;
    private volatile boolean stopping;

    Worker(Caller caller, History history, Board board, Pulse pulse, SplittableRandom random) {
        this.caller = caller;
        this.history = history;
        this.board = board;
        this.pulse = pulse;
        this.random = random;
    }

    synchronized void start(ThreadFactory threads, Consumer<Worker> turn) {
        thread = threads.newThread(() -> {
            while (awaitTick()) {
                turn.accept(this);
            }
        });
        thread.start();
    }

    /** Returns false if it is time to stop. */
    boolean awaitTick() {
        LockSupport.parkNanos(TICK - Math.floorMod(System.nanoTime(), TICK));
        return !stopping;
    }

    SplittableRandom random() {
        return random;
    }

    /** Returns a text that no other call of the drill has. */
    String token() {
        return caller.seat() + "." + caller.life() + "." + history.nextNumber();
    }

    Call call(Op op, String subject, String argument, Supplier<?> body) {
        long number = history.nextNumber();
        history.write(
                number,
                new Call(caller, op, subject, argument, System.nanoTime(), Long.MAX_VALUE, 0, Ending.CRASHED, ""));
        long lostBefore = pulse.lost();
        long start = System.nanoTime();
        Ending ending = Ending.OK;
        String result;
        try {
            result = String.valueOf(body.get());
        } catch (RuntimeException | Error failure) {
            ending = Ending.of(failure);
            result = failure.toString();
        }
        long end = System.nanoTime();
        long paused = pulse.lost() - lostBefore;
        if (lostAnInterrupt()) {
            result = "the interrupt flag was cleared; " + ending + " " + result;
            ending = Ending.SURPRISE;
        }
        Call call = new Call(caller, op, subject, argument, start, end, paused, ending, result);
        history.write(number, call);
        if (call.isSuccess()) {
            board.noteSuccess(caller.seat(), op, start);
        }
        return call;
    }

    /** Records something that happened between {@code start} and now, inside a call. */
    void note(Op op, String subject, long start, String result) {
        history.write(
                history.nextNumber(),
                new Call(caller, op, subject, "", start, System.nanoTime(), 0, Ending.OK, result));
    }

    synchronized void interrupt() {
        interrupted = true;
        thread.interrupt();
    }

    private synchronized boolean lostAnInterrupt() {
        boolean lost = !Thread.interrupted() && interrupted;
        interrupted = false;
        return lost;
    }

    void stop() {
        stopping = true;
    }

    void join() throws InterruptedException {
        thread.join();
    }
}
