package dev.larder.testkit.internal.proxy;

import java.util.ArrayList;
import java.util.List;

/** What is wrong with the network now. Only the relay's thread touches it. */
public final class Faults {
    public long delayNanos;
    public boolean holdRequests;
    public boolean holdReplies;
    public final List<Trap> traps = new ArrayList<>();

    /** Disarms the trap, and lets go of the request that it stalls. */
    public void release(Trap trap) {
        traps.remove(trap);
        trap.released = true;
    }

    void clear() {
        delayNanos = 0;
        holdRequests = false;
        holdReplies = false;
        traps.removeIf(trap -> trap.action != Trap.Action.WATCH);
    }
}
