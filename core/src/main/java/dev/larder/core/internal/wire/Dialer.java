package dev.larder.core.internal.wire;

import dev.larder.core.spi.Deadline;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.DefaultJedisSocketFactory;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.util.IOUtils;

/**
 * The one socket of a {@link Wire}. It is a channel's, because only a channel can be asked without waiting whether the
 * server has hung up. The wire's user dials and peeks; any thread may hang up.
 */
final class Dialer extends DefaultJedisSocketFactory {

    private static final int KEEPALIVE_IDLE_SECONDS = 30;
    private static final int KEEPALIVE_INTERVAL_SECONDS = 5;

    private final Transport transport;
    private final ByteBuffer peeked = ByteBuffer.allocate(1);
    private volatile @Nullable SocketChannel channel;
    private volatile boolean hungUp;
    private @Nullable Socket unclaimed;

    Dialer(Endpoint endpoint) {
        super(endpoint.address());
        this.transport = endpoint.transport();
    }

    /** Connects to the first of the host's addresses that answers. */
    Socket dial(Deadline deadline) throws IOException {
        IOException failure = new UnknownHostException(getHostAndPort().getHost());
        for (InetAddress host : resolve(deadline)) {
            try {
                unclaimed = secure(connect(host, deadline));
                return unclaimed;
            } catch (IOException e) {
                IOUtils.closeQuietly(channel);
                failure = e;
            }
        }
        throw failure;
    }

    /** Gives Jedis the socket, once: left alone it would reconnect silently, with no login and on database 0. */
    @Override
    public Socket createSocket() {
        Socket socket = unclaimed;
        unclaimed = null;
        if (socket == null) {
            throw new JedisConnectionException("The connection to " + getHostAndPort() + " is closed");
        }
        return socket;
    }

    /** Returns whether an idle socket has nothing to read, not even the end of the stream. */
    boolean isQuiet() {
        SocketChannel open = channel;
        if (open == null) {
            return false;
        }
        try {
            open.configureBlocking(false);
            int read = open.read(peeked.clear());
            open.configureBlocking(true);
            return read == 0;
        } catch (IOException e) {
            return false;
        }
    }

    /** Closes the channel itself, since closing a TLS socket would wait for a blocked writer. */
    void hangUp() {
        hungUp = true;
        IOUtils.closeQuietly(channel);
    }

    boolean isHungUp() {
        return hungUp;
    }

    /** A name server can hang for longer than any timeout, so another thread asks it. */
    private InetAddress[] resolve(Deadline deadline) throws IOException {
        String host = getHostAndPort().getHost();
        FutureTask<InetAddress[]> lookup = new FutureTask<>(() -> InetAddress.getAllByName(host));
        try {
            transport.threads().execute(lookup);
            return lookup.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } catch (TimeoutException | RejectedExecutionException e) {
            throw new SocketTimeoutException("looking up " + host + " timed out");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException(e);
        }
    }

    private Socket connect(InetAddress host, Deadline deadline) throws IOException {
        SocketChannel opened = SocketChannel.open();
        channel = opened;
        if (hungUp) {
            throw new ClosedChannelException();
        }
        opened.setOption(StandardSocketOptions.TCP_NODELAY, true);
        opened.setOption(StandardSocketOptions.SO_LINGER, 0); // Closing drops what is unsent, so it cannot run late.
        opened.setOption(StandardSocketOptions.SO_KEEPALIVE, true); // A subscriber has no other way to notice silence.
        if (opened.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPINTERVAL)) {
            opened.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
            opened.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, KEEPALIVE_INTERVAL_SECONDS);
        }
        Deadline connected =
                deadline.orEarlier(Deadline.after(transport.options().connectTimeout()));
        long millis = Math.min(Integer.MAX_VALUE, TimeUnit.NANOSECONDS.toMillis(connected.remainingNanos()));
        opened.socket().connect(new InetSocketAddress(host, getHostAndPort().getPort()), (int) Math.max(1, millis));
        return opened.socket();
    }

    private Socket secure(Socket plain) throws IOException {
        SSLSocketFactory tls = transport.options().tls();
        if (tls == null) {
            return plain;
        }
        SSLSocket socket = (SSLSocket) tls.createSocket(
                plain, getHostAndPort().getHost(), getHostAndPort().getPort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }
}
