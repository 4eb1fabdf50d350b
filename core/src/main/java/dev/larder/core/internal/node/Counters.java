package dev.larder.core.internal.node;

import java.util.concurrent.atomic.LongAdder;

/** What has happened at the nodes of one name; it outlives a node that leaves the topology and comes back. */
public record Counters(
        LongAdder pooled, LongAdder shared, LongAdder retries, LongAdder notSent, LongAdder outcomeUnknown) {

    Counters() {
        this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
    }
}
