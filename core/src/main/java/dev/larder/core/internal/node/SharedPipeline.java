package dev.larder.core.internal.node;

import dev.larder.core.internal.wire.Endpoint;
import dev.larder.core.internal.wire.Fault;
import dev.larder.core.internal.wire.Fault.Kind;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** A node's bounded queue of calls, served by one {@link SharedConnection} after another. Thread-safe. */
final class SharedPipeline {

    private final Endpoint endpoint;
    private final int capacity;
    private final Fault full;
    private final AtomicInteger load = new AtomicInteger();
    private final AtomicReference<SharedConnection> current = new AtomicReference<>();

    SharedPipeline(Endpoint endpoint) {
        this.endpoint = endpoint;
        this.capacity = endpoint.transport().options().maxQueued();
        this.full = new Fault(Kind.DELAYED, "its queue of " + capacity + " calls (shared.max-queued) stayed full");
    }

    /** Queues the call or turns it away, without blocking. */
    void submit(Call call) {
        SharedConnection connection = connection();
        if (load.incrementAndGet() > capacity) {
            load.decrementAndGet();
            call.turnAway(full);
            if (connection.isStalled()) {
                connection.retire();
            }
            return;
        }
        call.queuedOn = connection;
        connection.submit(call);
    }

    /** Returns how many calls are queued or await replies. */
    int load() {
        return Math.min(load.get(), capacity);
    }

    void retire() {
        SharedConnection connection = current.get();
        if (connection != null) {
            connection.retire();
        }
    }

    private SharedConnection connection() {
        while (true) {
            SharedConnection connection = current.get();
            if (connection != null && connection.takesCalls()) {
                return connection;
            }
            SharedConnection successor = new SharedConnection(endpoint, load);
            if (current.compareAndSet(connection, successor)) {
                if (connection != null) {
                    connection.retire();
                }
                successor.start();
                return successor;
            }
        }
    }
}
