package dev.larder.testkit.internal.net;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import redis.clients.jedis.HostAndPort;

/**
 * A loopback TCP port that stays ours while nothing listens on it, so that a server can come back to it.
 *
 * <p>The port and its cluster bus port lie below the range that Linux and macOS use for outgoing connections. Holding
 * the UDP port of the same number keeps testkits in other JVMs away, and the kernel frees it if this JVM dies.
 */
public final class Port implements AutoCloseable {
    public static final String HOST = "127.0.0.1";
    public static final int BUS_OFFSET = 10_000;

    private static final int FIRST = 12_000;
    private static final int END = FIRST + BUS_OFFSET;
    private static final int ATTEMPTS = 200;

    private final int number;
    private final DatagramSocket claim;

    private Port(int number) throws IOException {
        this.number = number;
        claim = new DatagramSocket(socketAddress(number));
        try {
            checkFree(number);
            checkFree(number + BUS_OFFSET);
        } catch (IOException e) {
            claim.close();
            throw e;
        }
    }

    public static Port reserve() {
        IOException failure = null;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try {
                return new Port(ThreadLocalRandom.current().nextInt(FIRST, END));
            } catch (IOException e) {
                failure = e;
            }
        }
        throw new IllegalStateException("Found no free port on " + HOST + " from " + FIRST + " to " + END, failure);
    }

    private static void checkFree(int number) throws IOException {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(socketAddress(number));
        }
    }

    @SuppressWarnings("AddressSelection") // The host is a literal, so there is one address.
    public static InetSocketAddress socketAddress(int number) {
        return new InetSocketAddress(HOST, number);
    }

    public int number() {
        return number;
    }

    public HostAndPort address() {
        return new HostAndPort(HOST, number);
    }

    @Override
    public void close() {
        claim.close();
    }
}
