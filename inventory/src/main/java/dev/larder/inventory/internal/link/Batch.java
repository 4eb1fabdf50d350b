package dev.larder.inventory.internal.link;

import dev.larder.core.spi.Deadline;
import dev.larder.inventory.Line;
import dev.larder.inventory.internal.store.Layout;
import dev.larder.inventory.internal.store.Scripts;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tickets that share one call of orders.lua.
 *
 * <p>They are claimed only as the call is written, perhaps on an I/O thread. So while the batch waits for a connection
 * or a new primary, a caller can still withdraw and know that its order was never sent. The call lasts until the
 * latest deadline, and each request tells Redis its own.
 */
final class Batch {

    private final List<Ticket> offered;
    private @Nullable List<Ticket> claimed;

    Batch(List<Ticket> offered) {
        this.offered = offered;
    }

    /** Makes the call, and finishes every ticket that was not withdrawn. */
    void send(Link link) {
        List<?> answers = null;
        RuntimeException failure = null;
        try {
            answers = link.attempt(Scripts.ORDERS, true, latestDeadline(), this::encode);
        } catch (RuntimeException e) {
            failure = e;
        }
        List<Ticket> tickets = claim();
        for (int i = 0; i < tickets.size(); i++) {
            tickets.get(i).complete(answers == null ? null : (byte[]) answers.get(i), failure);
        }
    }

    private Deadline latestDeadline() {
        Deadline latest = offered.get(0).deadline;
        for (Ticket ticket : offered) {
            latest = ticket.deadline.nanoTime() - latest.nanoTime() > 0 ? ticket.deadline : latest;
        }
        return latest;
    }

    private synchronized List<Ticket> claim() {
        if (claimed == null) {
            claimed = new ArrayList<>(offered.size());
            long now = System.nanoTime();
            for (Ticket ticket : offered) {
                if (ticket.deadline.nanoTime() - now > 0 && ticket.claim()) {
                    claimed.add(ticket);
                }
            }
        }
        return claimed;
    }

    private Arguments encode(RedisClock clock) {
        List<Ticket> tickets = claim();
        Set<String> seen = new HashSet<>();
        List<byte[]> skus = new ArrayList<>();
        List<byte[]> fields = new ArrayList<>(tickets.size());
        int size = 0;
        for (Ticket ticket : tickets) {
            fields.add(ticket.request.field());
            size += ticket.request.size();
            for (Line line : ticket.request.lines()) {
                if (seen.add(line.sku())) {
                    skus.add(Layout.bytes(line.sku()));
                }
            }
        }
        byte[] requests = new byte[size];
        ByteBuffer out = ByteBuffer.wrap(requests);
        for (Ticket ticket : tickets) {
            ticket.request.writeTo(out, clock.at(ticket.deadline));
        }
        return new Arguments(skus, fields, List.of(requests));
    }
}
