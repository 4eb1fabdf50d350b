package dev.larder.cache.internal.link;

import dev.larder.cache.internal.support.Chore;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Gateway;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Removes, in the background, leases and marks that a failed call may have left in Redis. They would expire anyway, so
 * this only spares other readers the wait, and it gives up when too many pile up.
 */
final class Leftovers {

    private static final int CAPACITY = 4096;

    private record Leftover(Call removal, Deadline expiry) {}

    private final BlockingQueue<Leftover> queue = new LinkedBlockingQueue<>(CAPACITY);
    private final Link link;
    private final Chore chore;

    Leftovers(Gateway gateway, Link link) {
        this.link = link;
        this.chore = new Chore(gateway.executor(), Duration.ofMillis(50), () -> !queue.isEmpty(), this::sweep);
    }

    void add(Call removal, Duration life) {
        add(new Leftover(removal, Deadline.after(life)));
    }

    private void add(Leftover leftover) {
        if (queue.offer(leftover)) {
            chore.wake();
        }
    }

    private void sweep() {
        List<Leftover> due = new ArrayList<>();
        queue.drainTo(due);
        List<Call> calls = new ArrayList<>();
        for (Leftover leftover : due) {
            calls.add(leftover.removal().then(reply -> {
                if (reply.failure() != null && !leftover.expiry().hasPassed()) {
                    add(leftover);
                }
            }));
        }
        link.send(calls);
    }
}
