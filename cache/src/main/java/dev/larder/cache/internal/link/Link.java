package dev.larder.cache.internal.link;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Keyed;
import dev.larder.cache.internal.support.Warning;
import dev.larder.core.spi.Deadline;
import dev.larder.core.spi.Gateway;
import dev.larder.core.spi.Reply;
import dev.larder.core.spi.Request;
import dev.larder.core.spi.ServerId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Carries the requests of a client's caches, in batches of bounded size and past the breakers. Thread-safe. */
public final class Link implements AutoCloseable {

    /** Bounds one command, and so the time for which it keeps Redis from serving others: 256 keys, or 512 KiB. */
    private static final int BATCH_WEIGHT = 256 * Keyed.KEY_WEIGHT;
    /** Bounds one round trip, so that a huge job is not taken for a node that does not answer. */
    private static final int TRIP_WEIGHT = 16 * BATCH_WEIGHT;

    private final Gateway gateway;
    private final Breakers breakers;
    private final Leftovers leftovers;
    private final Warning refused = new Warning("Redis refused a cache's command for {}: {}");

    private Link(Gateway gateway) {
        this.gateway = gateway;
        this.breakers = new Breakers(gateway);
        this.leftovers = new Leftovers(gateway, this);
    }

    public static Link of(Gateway gateway) {
        return gateway.shared(Link.class, () -> new Link(gateway));
    }

    /** Runs clean-up that must reach Redis even if the thread has been interrupted. The flag is set again after. */
    public static void despiteInterrupt(Runnable cleanUp) {
        boolean interrupted = Thread.interrupted();
        try {
            cleanUp.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns whether the server answered that the key holds another type. */
    public static boolean isWrongType(RuntimeException failure) {
        return String.valueOf(failure.getMessage()).startsWith("WRONGTYPE");
    }

    public Gateway gateway() {
        return gateway;
    }

    public boolean areAllBreakersClosed() {
        return breakers.areAllClosed();
    }

    /** Splits work into batches that may each go in one command. */
    public <T extends Keyed> List<List<T>> batches(List<T> items) {
        if (items.size() <= 1) {
            return items.isEmpty() ? List.of() : List.of(items);
        }
        Map<Integer, List<T>> groups = new HashMap<>();
        for (T item : items) {
            groups.computeIfAbsent(gateway.groupOf(item.key().getRaw()), group -> new ArrayList<>())
                    .add(item);
        }
        List<List<T>> batches = new ArrayList<>(groups.size());
        groups.values().forEach(group -> slice(group, BATCH_WEIGHT, batches));
        return batches;
    }

    /** Returns a call for each of the {@link #batches}. */
    public <T extends Keyed> List<Call> calls(List<T> items, Function<List<T>, Call> toCall) {
        List<Call> calls = new ArrayList<>();
        batches(items).forEach(batch -> calls.add(toCall.apply(batch)));
        return calls;
    }

    /** Sends one request, unless the key's breaker is open. */
    public Reply send(Key key, Request request) {
        RuntimeException refusal = breakers.refusal(key);
        return refusal != null ? new Refused(refusal) : noted(key, gateway.call(request, deadline()));
    }

    /** Sends calls together and hands each its reply. One whose breaker is open fails at once. */
    public void send(List<Call> calls) {
        if (breakers.areAllClosed()) {
            insist(calls);
            return;
        }
        List<Call> allowed = new ArrayList<>();
        for (Call call : calls) {
            RuntimeException refusal = breakers.refusal(call.key());
            if (refusal == null) {
                allowed.add(call);
            } else {
                call.onReply().accept(new Refused(refusal));
            }
        }
        insist(allowed);
    }

    /** Sends calls even to nodes whose breakers are open. */
    public void insist(List<Call> calls) {
        if (calls.size() == 1) {
            Call call = calls.get(0);
            call.onReply().accept(noted(call.key(), gateway.call(call.request(), deadline())));
            return;
        }
        List<List<Call>> trips = new ArrayList<>();
        slice(calls, TRIP_WEIGHT, trips);
        for (List<Call> trip : trips) {
            List<Reply> replies =
                    gateway.callAll(trip.stream().map(Call::request).toList(), deadline());
            for (int i = 0; i < trip.size(); i++) {
                trip.get(i).onReply().accept(noted(trip.get(i).key(), replies.get(i)));
            }
        }
    }

    /** Sends {@code removal} in the background until it succeeds, or until what it removes has expired anyway. */
    public void removeLater(List<? extends Keyed> batch, Request removal, Duration life) {
        leftovers.add(Call.of(batch, removal, reply -> {}), life);
    }

    @Override
    public void close() {
        breakers.close();
    }

    private Deadline deadline() {
        return Deadline.after(gateway.timeout());
    }

    private Reply noted(Key key, Reply reply) {
        RuntimeException failure = reply.failure();
        if (failure != null) {
            breakers.record(key, failure);
            if (Breakers.silentNode(failure) == null && !isWrongType(failure)) {
                refused.log(key, failure.getMessage());
            }
        }
        return reply;
    }

    private static <T extends Keyed> void slice(List<T> items, int maxWeight, List<List<T>> slices) {
        int start = 0;
        long weight = 0;
        for (int end = 1; end <= items.size(); end++) {
            weight += items.get(end - 1).weight();
            if (weight >= maxWeight || end == items.size()) {
                slices.add(items.subList(start, end));
                start = end;
                weight = 0;
            }
        }
    }

    private record Refused(RuntimeException failure) implements Reply {
        @Override
        public @Nullable Object value() {
            throw failure;
        }

        @Override
        public ServerId server() {
            throw failure;
        }

        @Override
        public long replicas() {
            return 0;
        }
    }
}
