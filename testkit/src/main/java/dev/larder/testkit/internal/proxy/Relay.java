package dev.larder.testkit.internal.proxy;

import dev.larder.testkit.internal.net.Port;
import dev.larder.testkit.internal.waiting.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import redis.clients.jedis.HostAndPort;

/**
 * Carries all of a proxy's connections on one thread, which alone touches the sockets, links and faults. Other threads
 * hand it tasks and wait for them, so a fault is in force when the call that asked for it returns.
 */
public final class Relay implements AutoCloseable {
    private static final int ACCEPT_BACKLOG = 1024;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final Faults faults = new Faults();
    private final Set<Link> links = new HashSet<>();
    private final Queue<Delayed> delayed = new PriorityQueue<>(Comparator.comparingLong(Delayed::due));
    private final long origin = System.nanoTime();
    private final Port port;
    private final Selector selector;
    private final Thread thread;
    private ServerSocketChannel listener;
    private HostAndPort target;
    private int accepted;

    // Both are guarded by the lock of the list.
    private final List<Runnable> tasks = new ArrayList<>();
    private boolean closed;

    private record Delayed(long due, Link link, long position) {}

    public Relay(Port port, HostAndPort target) throws IOException {
        this.port = port;
        this.target = target;
        selector = Selector.open();
        try {
            listener = listen();
        } catch (UncheckedIOException e) {
            selector.close();
            throw e;
        }
        thread = new Thread(this::run, "testkit-proxy-" + port.number());
        thread.setDaemon(true);
        thread.start();
    }

    public void change(Consumer<Faults> change) {
        execute(() -> change.accept(faults));
    }

    public void cutConnections() {
        execute(this::cutAll);
    }

    public void refuse() {
        execute(() -> {
            Link.quietly(listener);
            cutAll();
        });
    }

    public void redirect(HostAndPort newTarget) {
        execute(() -> {
            target = newTarget;
            cutAll();
        });
    }

    public void heal() {
        execute(() -> {
            faults.clear();
            deliverDue(Long.MAX_VALUE);
            if (!listener.isOpen()) {
                listener = listen();
            }
        });
    }

    public boolean holds(String text) {
        String wireText = Trap.onWire(text);
        return ask(() -> links.stream().anyMatch(link -> link.holds(wireText)));
    }

    public int openConnections() {
        return ask(() -> (int) links.stream().filter(Link::hasClient).count());
    }

    public int acceptedConnections() {
        return ask(() -> accepted);
    }

    private void execute(Runnable task) {
        ask(() -> {
            task.run();
            return true;
        });
        // A selector closes sockets in its next round, so wait for that one too.
        ask(() -> true);
    }

    private <T> T ask(Supplier<T> question) {
        return CompletableFuture.supplyAsync(question, this::submit).join();
    }

    private void submit(Runnable task) {
        synchronized (tasks) {
            if (closed) {
                throw new IllegalStateException("The proxy on " + port.address() + " is closed");
            }
            tasks.add(task);
            selector.wakeup();
        }
    }

    private void run() {
        try {
            while (runTasks() && !Thread.currentThread().isInterrupted()) {
                selector.select(this::onReady, millisToNextDue());
                deliverDue(now());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The proxy on " + port.address() + " has failed", e);
        } finally {
            synchronized (tasks) {
                closed = true;
                runTasks();
            }
            links.forEach(Link::close);
            Link.quietly(listener);
            Link.quietly(selector);
        }
    }

    private boolean runTasks() {
        synchronized (tasks) {
            if (!tasks.isEmpty()) {
                tasks.forEach(Runnable::run);
                tasks.clear();
                List.copyOf(links).forEach(this::advance);
            }
            return !closed;
        }
    }

    private void onReady(SelectionKey key) {
        if (!key.isValid()) {
            return;
        }
        if (!(key.attachment() instanceof Link link)) {
            accept();
            return;
        }
        long position = link.receive(key);
        if (position >= 0 && faults.delayNanos > 0) {
            delayed.add(new Delayed(now() + faults.delayNanos, link, position));
        } else {
            link.repliesAreDue(position);
        }
        advance(link);
    }

    private void deliverDue(long time) {
        while (!delayed.isEmpty() && delayed.element().due <= time) {
            Delayed next = delayed.remove();
            next.link.repliesAreDue(next.position);
            advance(next.link);
        }
    }

    /** Rounded up; 0 means no limit to a selector. */
    private long millisToNextDue() {
        return delayed.isEmpty() ? 0 : Math.max(1, (delayed.element().due - now()) / NANOS_PER_MILLI + 1);
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    private void advance(Link link) {
        link.advance();
        if (!link.isOpen()) {
            links.remove(link);
        }
    }

    private void cutAll() {
        links.forEach(Link::cut);
    }

    private void accept() {
        try {
            SocketChannel client = listener.accept();
            if (client != null) {
                accepted++;
                connect(client, SocketChannel.open());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The proxy on " + port.address() + " cannot accept connections", e);
        }
    }

    private void connect(SocketChannel client, SocketChannel server) {
        try {
            Link link = new Link(faults, selector, client, server);
            server.connect(new InetSocketAddress(target.getHost(), target.getPort()));
            links.add(link);
            advance(link);
        } catch (IOException refused) {
            Link.quietly(client);
            Link.quietly(server);
        }
    }

    private ServerSocketChannel listen() {
        try {
            ServerSocketChannel channel = ServerSocketChannel.open();
            try {
                channel.setOption(StandardSocketOptions.SO_REUSEADDR, true);
                channel.bind(Port.socketAddress(port.number()), ACCEPT_BACKLOG);
                channel.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
                return channel;
            } catch (IOException e) {
                channel.close();
                throw e;
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot listen on " + port.address(), e);
        }
    }

    @Override
    public void close() {
        synchronized (tasks) {
            if (!closed) {
                closed = true;
                selector.wakeup();
            }
        }
        Await.uninterruptibly(thread::join);
        port.close();
    }
}
