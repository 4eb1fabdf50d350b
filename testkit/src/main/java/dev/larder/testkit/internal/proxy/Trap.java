package dev.larder.testkit.internal.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.concurrent.atomic.AtomicInteger;

/** Lies in wait for requests that contain a text. The relay's thread counts; any thread reads the counts. */
public final class Trap {
    /** What happens to a request that is caught. Only a watch catches more than one. */
    public enum Action {
        WATCH,
        CUT_REPLY,
        STALL
    }

    public final AtomicInteger caught = new AtomicInteger();
    public final AtomicInteger forwarded = new AtomicInteger();
    public final AtomicInteger answered = new AtomicInteger();
    /** Requests whose connection ended before the server answered. */
    public final AtomicInteger lost = new AtomicInteger();

    final Action action;
    final String wireText;
    boolean released;

    public Trap(Action action, String text) {
        this.action = action;
        this.wireText = onWire(text);
    }

    /** The text's UTF-8 bytes, one character each, as {@link Pipe#text} gives them. */
    static String onWire(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }
}
