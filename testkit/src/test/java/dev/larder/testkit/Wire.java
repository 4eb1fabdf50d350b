package dev.larder.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import redis.clients.jedis.HostAndPort;

/** A bare connection, with no handshake, whose sending and reading are apart. */
final class Wire implements AutoCloseable {
    private final Socket socket;
    private final BufferedReader replies;

    Wire(HostAndPort address) throws IOException {
        socket = new Socket(address.getHost(), address.getPort());
        replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    }

    static String request(String... words) {
        StringBuilder text = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            text.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n");
        }
        return text.toString();
    }

    void write(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    void send(String... words) throws IOException {
        write(request(words));
    }

    String ask(String... words) throws IOException {
        send(words);
        return line();
    }

    /** The next line, or null if the connection was closed. */
    String line() throws IOException {
        socket.setSoTimeout(30_000);
        return replies.readLine();
    }

    /** For a line that should not come. */
    String lineSoon() throws IOException {
        socket.setSoTimeout(100);
        return replies.readLine();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
