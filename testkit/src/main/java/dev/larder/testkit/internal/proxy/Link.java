package dev.larder.testkit.internal.proxy;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.Queue;

/**
 * A client's connection and its counterpart to the server. Requests and replies are counted, so that the n-th reply
 * is known to answer the n-th request however deep the pipeline is. Only the relay's thread touches a link.
 */
final class Link {
    /** What follows this request is a snapshot, which is not RESP. */
    private static final byte[] PSYNC = "*3\r\n$5\r\nPSYNC".getBytes(US_ASCII);

    private static final long NO_LIMIT = Long.MAX_VALUE;

    private final Faults faults;
    private final SocketChannel client;
    private final SocketChannel server;
    private final SelectionKey clientKey;
    private final SelectionKey serverKey;
    private final Pipe requests;
    private final Pipe replies;
    private final Queue<Catch> unsent = new ArrayDeque<>();
    private final Queue<Catch> unanswered = new ArrayDeque<>();
    private long requestCount;
    private long replyCount;
    private long repliesDue;
    private long cutAt = NO_LIMIT;

    private record Catch(Trap trap, long ordinal, long start, long end) {}

    Link(Faults faults, Selector selector, SocketChannel client, SocketChannel server) throws IOException {
        this.faults = faults;
        this.client = client;
        this.server = server;
        requests = new Pipe(client, server);
        replies = new Pipe(server, client);
        clientKey = register(client, selector);
        serverKey = register(server, selector);
    }

    private SelectionKey register(SocketChannel channel, Selector selector) throws IOException {
        channel.configureBlocking(false);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        return channel.register(selector, 0, this);
    }

    /** Takes in what the key's socket has. Returns where the replies that this completed end, or -1 for none. */
    long receive(SelectionKey key) {
        long before = replies.complete();
        if (key.isConnectable()) {
            try {
                server.finishConnect();
            } catch (IOException refused) {
                close();
            }
        } else if (key.isReadable() && key.equals(clientKey)) {
            requests.read(this::onRequest);
        } else if (key.isReadable()) {
            replies.read((start, end) -> onReply(start));
        }
        return replies.complete() > before ? replies.complete() : -1;
    }

    private void onRequest(long start, long end) {
        requestCount++;
        if (requests.hasAt(start, PSYNC)) {
            replies.frames.becomeOpaque();
        }
        if (faults.traps.isEmpty()) {
            return;
        }
        String text = requests.text(start, end);
        boolean taken = false;
        for (Iterator<Trap> armed = faults.traps.iterator(); armed.hasNext(); ) {
            Trap trap = armed.next();
            boolean once = trap.action != Trap.Action.WATCH;
            if (!(once && taken) && text.contains(trap.wireText)) {
                unsent.add(new Catch(trap, requestCount, start, end));
                trap.caught.incrementAndGet();
                if (once) {
                    armed.remove();
                    taken = true;
                }
            }
        }
    }

    private void onReply(long start) {
        if (replies.frames.wasPush()) {
            return;
        }
        // Subscribers and replicas get more values than they send requests.
        replyCount = replies.frames.isOpaque() ? requestCount : Math.min(replyCount + 1, requestCount);
        while (!unanswered.isEmpty() && unanswered.element().ordinal <= replyCount) {
            Trap trap = unanswered.remove().trap;
            if (trap.action == Trap.Action.CUT_REPLY) {
                cutAt = Math.min(cutAt, start);
            }
            trap.answered.incrementAndGet();
        }
    }

    void repliesAreDue(long position) {
        repliesDue = Math.max(repliesDue, position);
    }

    /** Passes on all that the faults allow, a hang-up included, and says what to wait for next. */
    void advance() {
        if (!isOpen()) {
            return;
        }
        if (!server.isConnected()) {
            serverKey.interestOps(SelectionKey.OP_CONNECT);
            return;
        }
        long stallAt = stallPosition();
        forwardRequests(faults.holdRequests ? 0 : stallAt);
        replies.write(faults.holdReplies ? 0 : Math.min(repliesDue, cutAt));
        if (!faults.holdReplies && (replies.isDrained() || replies.sent() == cutAt)) {
            close();
            return;
        }
        if (clientKey.isValid()) {
            clientKey.interestOps(interest(requests, faults.holdRequests || stallAt != NO_LIMIT, replies));
        }
        serverKey.interestOps(interest(replies, faults.holdReplies, requests));
    }

    private void forwardRequests(long limit) {
        requests.write(limit);
        while (!unsent.isEmpty() && unsent.element().end <= requests.sent()) {
            Catch sent = unsent.remove();
            unanswered.add(sent);
            sent.trap.forwarded.incrementAndGet();
        }
        if (requests.isDrained() && !faults.holdRequests) {
            // Only half a close, so that the server reads all that came before it.
            quietly(server::shutdownOutput);
        }
    }

    private long stallPosition() {
        for (Catch next : unsent) {
            if (next.trap.action == Trap.Action.STALL && !next.trap.released) {
                return next.start;
            }
        }
        return NO_LIMIT;
    }

    private static int interest(Pipe incoming, boolean held, Pipe outgoing) {
        return (incoming.wantsInput(held) ? SelectionKey.OP_READ : 0)
                | (outgoing.isBlocked() ? SelectionKey.OP_WRITE : 0);
    }

    boolean holds(String wireText) {
        boolean holding = faults.holdRequests || stallPosition() != NO_LIMIT;
        String unsentText = requests.unsentText();
        return holding && !unsentText.isEmpty() && unsentText.contains(wireText);
    }

    boolean isOpen() {
        return server.isOpen();
    }

    boolean hasClient() {
        return client.isOpen();
    }

    /** Cuts the client off. A stalled request is already under way, so its path to the server stays. */
    void cut() {
        if (stallPosition() == NO_LIMIT) {
            close();
        } else {
            quietly(client);
            requests.end();
        }
    }

    void close() {
        quietly(client);
        quietly(server);
        unanswered.addAll(unsent);
        unanswered.forEach(open -> open.trap.lost.incrementAndGet());
        unanswered.clear();
        unsent.clear();
    }

    static void quietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException expected) {
            // The peer has gone first, which has the same effect.
        }
    }
}
