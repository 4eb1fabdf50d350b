package dev.larder.verification.drill.work;

import dev.larder.testkit.Threads;
import dev.larder.verification.drill.history.Aftermath;
import dev.larder.verification.drill.history.Call.Caller;
import dev.larder.verification.drill.history.History;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;

/** The workers of one client. One thread commands them. */
public final class Crew implements AutoCloseable {

    private final Post post;
    private final Subject subject;
    private final History history;
    private final SplittableRandom random;
    private final Pulse pulse = new Pulse();
    private final List<Worker> workers = new ArrayList<>();

    public Crew(Post post, Subject subject, Path folder, long seed) {
        Caller caller = post.caller();
        this.post = post;
        this.subject = subject;
        this.history = new History(folder, caller);
        this.random = new SplittableRandom(seed + 1_000L * caller.life() + caller.seat() + 1);
    }

    /** Starts {@code count} workers, each of which makes up to {@code pace} calls at each tick. */
    public void start(int count, int pace) {
        List<Move> deck = subject.moves().stream()
                .flatMap(move -> Collections.nCopies(move.weight(), move).stream())
                .toList();
        Consumer<Worker> turn = worker -> {
            for (int left = 1 + worker.random().nextInt(pace); left > 0; left--) {
                deck.get(worker.random().nextInt(deck.size())).action().accept(worker);
            }
        };
        for (int i = 0; i < count; i++) {
            start(i % 2 == 0 ? Threads.platform() : Threads.virtualIfAvailable(), turn);
        }
        if (post.caller().seat() == 0) {
            subject.steward().ifPresent(steward -> start(Threads.platform(), steward));
        }
    }

    private void start(ThreadFactory threads, Consumer<Worker> turn) {
        Worker worker = newWorker();
        workers.add(worker);
        worker.start(threads, turn);
    }

    private Worker newWorker() {
        return new Worker(post.caller(), history, post.board(), pulse, random.split());
    }

    public void interruptOne() {
        workers.get(random.nextInt(workers.size())).interrupt();
    }

    public void prepare() {
        subject.prepare();
    }

    public Aftermath inspect() {
        return subject.inspect(newWorker());
    }

    public long nearHits() {
        return subject.nearHits();
    }

    @Override
    public void close() throws InterruptedException, IOException {
        workers.forEach(Worker::stop);
        for (Worker worker : workers) {
            worker.join();
        }
        subject.close();
        pulse.close();
        history.close();
    }
}
