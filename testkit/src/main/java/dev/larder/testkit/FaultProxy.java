package dev.larder.testkit;

import dev.larder.testkit.internal.net.Port;
import dev.larder.testkit.internal.proxy.Relay;
import dev.larder.testkit.internal.proxy.Trap;
import dev.larder.testkit.internal.waiting.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import redis.clients.jedis.HostAndPort;

/**
 * A loopback TCP proxy that plays a bad network. A fault is in force, on old and new connections, when its method
 * returns. Faults add up until {@link #heal()}. Safe for use by several threads.
 *
 * <p>A {@code requestText} matches a request whose bytes contain it, case included: a command's name, a key or a
 * value. It cannot match through TLS.
 */
public final class FaultProxy implements AutoCloseable {
    private final HostAndPort address;
    private final Relay relay;

    FaultProxy(Port port, HostAndPort target) {
        address = port.address();
        try {
            relay = new Relay(port, target);
        } catch (IOException e) {
            port.close();
            throw new UncheckedIOException("Cannot start a proxy to " + target, e);
        }
    }

    /**
     * Starts a proxy on a free port. While the target is down, connections are accepted and then closed.
     *
     * @throws IllegalArgumentException if the target's host is unknown
     */
    public static FaultProxy to(HostAndPort target) {
        checkKnown(target);
        return new FaultProxy(Port.reserve(), target);
    }

    private static void checkKnown(HostAndPort target) {
        if (new InetSocketAddress(target.getHost(), target.getPort()).isUnresolved()) {
            throw new IllegalArgumentException("Cannot proxy to " + target + ": the host is unknown");
        }
    }

    /** Where clients connect. */
    public HostAndPort address() {
        return address;
    }

    /** The address as a {@code redis://} URI. */
    public URI uri() {
        return URI.create("redis://" + address);
    }

    /** Delivers each reply this much later (and up to a millisecond more), without limiting throughput. */
    public void delay(Duration delay) {
        if (delay.isNegative()) {
            throw new IllegalArgumentException("A delay cannot be negative: " + delay);
        }
        long nanos = delay.toNanos();
        relay.change(faults -> faults.delayNanos = nanos);
    }

    /** As {@link #cutReplyTo}, for the next request of any kind, which may be part of a connection's handshake. */
    public Watch cutNextReply() {
        return cutReplyTo("");
    }

    /**
     * Forwards the next request that has the text, waits for the server's reply, and closes the connection instead of
     * delivering it. Earlier replies arrive. Happens once for each call.
     */
    public Watch cutReplyTo(String requestText) {
        return new Watch(arm(Trap.Action.CUT_REPLY, requestText), requestText);
    }

    /** Holds back the next request that has the text, and those behind it on its connection, until it is released. */
    public Stall stallNextRequest(String requestText) {
        return new Stall(arm(Trap.Action.STALL, requestText), requestText);
    }

    /** Counts the requests that have the text from now on, and does them no harm. */
    public Watch watch(String requestText) {
        return new Watch(arm(Trap.Action.WATCH, requestText), requestText);
    }

    private Trap arm(Trap.Action action, String requestText) {
        Trap trap = new Trap(action, requestText);
        relay.change(faults -> faults.traps.add(trap));
        return trap;
    }

    /** Lets requests run, but keeps their replies until {@link #heal()}. */
    public void holdReplies() {
        relay.change(faults -> faults.holdReplies = true);
    }

    /** Keeps requests until {@link #heal()}, even if their client hangs up. Past 64 KiB the client's socket fills. */
    public void holdRequests() {
        relay.change(faults -> faults.holdRequests = true);
    }

    /** Waits until a request that has the text is being held back, within the first 64 KiB held on its connection. */
    public void awaitHeld(String requestText) {
        Await.until("a request with '" + requestText + "' is held", () -> relay.holds(requestText));
    }

    /** Holds requests, replies and hang-ups alike. Connections stay open, and new ones are accepted. */
    public void goSilent() {
        relay.change(faults -> {
            faults.holdRequests = true;
            faults.holdReplies = true;
        });
    }

    /** Looks like a server that is down: cuts every connection, and refuses new ones until {@link #heal()}. */
    public void refuse() {
        relay.refuse();
    }

    /** Closes every connection and drops what was held, but for a stalled request. New connections are accepted. */
    public void cutConnections() {
        relay.cutConnections();
    }

    /** Cuts every connection and sends new ones to another server, as when an address moves in a failover. */
    public void redirect(HostAndPort target) {
        checkKnown(target);
        relay.redirect(target);
    }

    /** Ends every fault, the delay included, and delivers what was held. A request that is stalled stays so. */
    public void heal() {
        relay.heal();
    }

    /** How many clients are connected now. */
    public int openConnections() {
        return relay.openConnections();
    }

    /** How many connections were accepted since the proxy started. */
    public int acceptedConnections() {
        return relay.acceptedConnections();
    }

    /** Closes every connection and ends the proxy's thread. Closing twice does nothing. */
    @Override
    public void close() {
        relay.close();
    }

    @Override
    public String toString() {
        return "proxy " + address;
    }

    /** Follows the requests that have a text. A wait that is not met in 45 s throws {@link IllegalStateException}. */
    public static final class Watch {
        private final Trap trap;
        private final String text;

        private Watch(Trap trap, String text) {
            this.trap = trap;
            this.text = text;
        }

        /** How many were passed to the server. */
        public int forwarded() {
            return trap.forwarded.get();
        }

        /** Waits until one was passed to the server. */
        public void awaitForwarded() {
            Await.until("a request with '" + text + "' is forwarded", () -> forwarded() > 0);
        }

        /** Waits until the server has answered one, whether or not the client gets the reply. */
        public void awaitAnswered() {
            Await.until("a request with '" + text + "' is answered", () -> trap.answered.get() > 0);
        }
    }

    /** A request that is stuck in the network. */
    public final class Stall {
        private final Trap trap;
        private final String text;

        private Stall(Trap trap, String text) {
            this.trap = trap;
            this.text = text;
        }

        /** Waits until the request has reached the proxy. */
        public void awaitHeld() {
            Await.until("a request with '" + text + "' is stalled", () -> trap.caught.get() > 0);
        }

        /**
         * Delivers the request, even if its client has hung up, and waits until the server has answered or closed the
         * connection. If no request has come yet, none will be stalled.
         */
        public void release() {
            relay.change(faults -> faults.release(trap));
            Await.until(
                    "the released request with '" + text + "' is answered",
                    () -> trap.answered.get() + trap.lost.get() == trap.caught.get());
        }
    }
}
