package dev.larder.cache.internal.read;

import dev.larder.cache.internal.entry.Requests;
import dev.larder.cache.internal.entry.Requests.Hold;
import dev.larder.cache.internal.link.Call;
import dev.larder.cache.internal.link.Link;
import dev.larder.cache.internal.support.Utf8;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Waits for leases that other processes hold. The first thread to wait for a lease polls it, and the rest wait for that
 * thread. A thread does all its polling before it waits for another, so they cannot wait for each other.
 */
final class Vigils {

    private static final long LONGEST_PAUSE_MILLIS = 4;

    private final Link link;
    private final Map<Hold, CountDownLatch> vigils = new ConcurrentHashMap<>();

    Vigils(Link link) {
        this.link = link;
    }

    /** Returns when there is reason to read the keys again, or at the deadline. */
    void await(List<Hold> leases, Deadline deadline) throws InterruptedException {
        Map<Hold, CountDownLatch> polled = new HashMap<>();
        List<CountDownLatch> followed = new ArrayList<>();
        try {
            for (Hold lease : leases) {
                CountDownLatch own = new CountDownLatch(1);
                CountDownLatch other = vigils.putIfAbsent(lease, own);
                if (other == null) {
                    polled.put(lease, own);
                } else {
                    followed.add(other);
                }
            }
            for (long pause = 1; !polled.isEmpty() && !deadline.hasPassed(); pause++) {
                TimeUnit.MILLISECONDS.sleep(Math.min(pause, LONGEST_PAUSE_MILLIS));
                link.send(link.calls(
                        List.copyOf(polled.keySet()),
                        batch -> Call.of(batch, Requests.holders(batch), reply -> endChanged(batch, reply, polled))));
            }
        } finally {
            List.copyOf(polled.keySet()).forEach(lease -> end(lease, polled));
        }
        for (CountDownLatch vigil : followed) {
            if (!vigil.await(deadline.remainingNanos(), TimeUnit.NANOSECONDS)) {
                return;
            }
        }
    }

    private void endChanged(List<Hold> batch, Reply reply, Map<Hold, CountDownLatch> polled) {
        for (int i = 0; i < batch.size(); i++) {
            boolean stillHeld = reply.failure() == null
                    && reply.value() instanceof List<?> holders
                    && Utf8.text(holders.get(i)).equals(batch.get(i).token());
            if (!stillHeld) {
                end(batch.get(i), polled);
            }
        }
    }

    private void end(Hold lease, Map<Hold, CountDownLatch> polled) {
        vigils.remove(lease);
        CountDownLatch vigil = polled.remove(lease);
        if (vigil != null) {
            vigil.countDown();
        }
    }
}
