package dev.larder.inventory.internal.link;

import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Patience;
import dev.larder.inventory.internal.store.Pages;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Gathers concurrent requests about orders into shared script calls, since a call costs Redis many times what one more
 * order in it does.
 *
 * <p>While callers are few, each sends a batch of one on its own thread. Beyond that they queue, and senders on the
 * client's threads each take what has gathered during their last round trip, until the queue is empty. Nothing waits
 * for a batch to fill. Callers add to the queue, senders take from it, and all else is atomic or volatile.
 */
public final class Gatherer {

    private static final int MAX_LONE_CALLERS = 2;
    private static final int MAX_SENDERS = 4;
    private static final long SLOW_ROUND_TRIP_NANOS = 1_000_000;

    private final Link link;
    private final Calls calls;
    private final int maxQueued;
    private final Queue<Ticket> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger queued = new AtomicInteger();
    private final AtomicInteger callers = new AtomicInteger();
    private final AtomicInteger senders = new AtomicInteger();
    private final Patience patience = new Patience();
    private final LongAdder batches = new LongAdder();
    private final LongAdder batchedRequests = new LongAdder();

    private volatile long lastTaken = System.nanoTime();

    public Gatherer(Link link, Calls calls, int maxQueued) {
        this.link = link;
        this.calls = calls;
        this.maxQueued = maxQueued;
    }

    /** Returns the script's answer to {@code request}. */
    public byte[] ask(OrderRequest request) {
        return calls.repeat(request.id(), deadline -> attempt(request, deadline));
    }

    public long batches() {
        return batches.sum();
    }

    public long batchedRequests() {
        return batchedRequests.sum();
    }

    public int queued() {
        return queued.get();
    }

    private byte @Nullable [] attempt(OrderRequest request, Deadline deadline) {
        if (Thread.currentThread().isInterrupted()) {
            return null;
        }
        Ticket ticket = new Ticket(request, deadline);
        try {
            if (callers.incrementAndGet() <= MAX_LONE_CALLERS) {
                send(List.of(ticket));
            } else {
                enqueue(ticket);
            }
            if (!ticket.await(deadline, patience) && !ticket.withdraw() && !ticket.isFinished()) {
                link.abandonAll();
                throw link.unknown(
                        Thread.currentThread().isInterrupted()
                                ? "the caller was interrupted"
                                : "no reply came in time");
            }
            return ticket.isFinished() ? ticket.result() : null;
        } finally {
            callers.decrementAndGet();
        }
    }

    private void enqueue(Ticket ticket) {
        if (queued.incrementAndGet() > maxQueued) {
            queued.decrementAndGet();
            throw link.notSent(maxQueued + " orders are already waiting to be sent (max-queued)");
        }
        queue.add(ticket);
        if (becomeSender()) {
            try {
                link.gateway().executor().execute(this::sendWhileNeeded);
            } catch (RejectedExecutionException e) {
                // The client is closed, so this does no I/O: it only fails everyone who is waiting.
                sendWhileNeeded();
            }
        }
    }

    private boolean becomeSender() {
        for (int running = senders.get(); needsMoreThan(running); running = senders.get()) {
            if (senders.compareAndSet(running, running + 1)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Small batches waste Redis's time, so another sender is worth having only for a large one, which Redis can work
     * on while the callers of the last are waking, or when the network is what keeps the others busy.
     */
    private boolean needsMoreThan(int running) {
        if (running == 0 || running == MAX_SENDERS) {
            return running == 0;
        }
        int largeBatch = Math.min(callers.get() / 2, Pages.LINES);
        return queued.get() >= running * largeBatch || System.nanoTime() - lastTaken > SLOW_ROUND_TRIP_NANOS;
    }

    private void sendWhileNeeded() {
        do {
            try {
                List<Ticket> tickets = take();
                if (!tickets.isEmpty()) {
                    send(tickets);
                }
            } finally {
                senders.decrementAndGet();
            }
        } while (!queue.isEmpty() && becomeSender());
    }

    private List<Ticket> take() {
        lastTaken = System.nanoTime();
        List<Ticket> tickets = new ArrayList<>();
        int lines = 0;
        while (lines < Pages.LINES) {
            Ticket ticket = queue.poll();
            if (ticket == null) {
                break;
            }
            tickets.add(ticket);
            lines += Math.max(1, ticket.request.lines().size());
        }
        queued.addAndGet(-tickets.size());
        return tickets;
    }

    private void send(List<Ticket> tickets) {
        batches.increment();
        batchedRequests.add(tickets.size());
        new Batch(tickets).send(link);
    }
}
