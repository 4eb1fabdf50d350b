package dev.larder.inventory.internal.link;

import dev.larder.core.spi.Deadline;
import dev.larder.inventory.Line;
import dev.larder.inventory.internal.store.Layout;
import dev.larder.inventory.internal.store.Scripts;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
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
        List<Ticket> tickets = claim(ticket -> true);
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

    /** Only the first call claims any; later ones get the same tickets. */
    private synchronized List<Ticket> claim(Predicate<Ticket> wanted) {
        if (claimed == null) {
            claimed = new ArrayList<>(offered.size());
            for (Ticket ticket : offered) {
                if (wanted.test(ticket) && ticket.claim()) {
                    claimed.add(ticket);
                }
            }
        }
        return claimed;
    }

    private Arguments encode(RedisClock clock) {
        long now = System.nanoTime();
        List<Ticket> tickets = claim(ticket -> ticket.deadline.nanoTime() - now > 0);
        int size = 0;
        for (Ticket ticket : tickets) {
            size += ticket.request.size();
        }
        byte[] requests = new byte[size];
        ByteBuffer out = ByteBuffer.wrap(requests);
        List<byte[]> fields = new ArrayList<>(tickets.size());
        Map<List<Line>, Integer> cartNumbers = new HashMap<>();
        for (Ticket ticket : tickets) {
            OrderRequest request = ticket.request;
            Integer known = cartNumbers.putIfAbsent(request.lines(), fields.size());
            request.writeTo(out, clock.at(ticket.deadline), known == null ? fields.size() : known);
            fields.add(request.field());
        }
        return new Arguments(skusOf(cartNumbers.keySet()), fields, List.of(requests));
    }

    private static List<byte[]> skusOf(Set<List<Line>> carts) {
        Set<String> seen = new HashSet<>();
        List<byte[]> skus = new ArrayList<>();
        for (List<Line> cart : carts) {
            for (Line line : cart) {
                if (seen.add(line.sku())) {
                    skus.add(Layout.bytes(line.sku()));
                }
            }
        }
        return skus;
    }
}
