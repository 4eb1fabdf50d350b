package dev.larder.inventory.internal.link;

import dev.larder.inventory.Line;
import dev.larder.inventory.Order;
import dev.larder.inventory.internal.store.Checks;
import dev.larder.inventory.internal.store.Layout;
import dev.larder.inventory.internal.store.Records;
import java.nio.ByteBuffer;
import java.util.List;

/** One request to orders.lua, encoded by its caller so that whoever sends the batch only copies it. Immutable. */
public final class OrderRequest {

    private static final byte[] NO_BODY = {};

    /** What can be asked. */
    public enum Kind {
        DEDUCT('d'),
        RESERVE('r'),
        CONFIRM('p'),
        CANCEL('c'),
        EXTEND('x'),
        LOOK_UP('l');

        private final byte code;

        Kind(char code) {
            this.code = (byte) code;
        }
    }

    private final Kind kind;
    private final String id;
    private final List<Line> lines;
    private final long holdMillis;
    private final byte[] field;
    private final byte[] body;

    private OrderRequest(Kind kind, String id, List<Line> lines, long holdMillis, byte[] body) {
        this.kind = kind;
        this.id = id;
        this.lines = lines;
        this.holdMillis = holdMillis;
        this.field = Layout.field(Layout.ORDER, id);
        this.body = body;
    }

    public static OrderRequest of(Kind kind, Order order, long holdMillis) {
        return new OrderRequest(kind, order.id(), order.lines(), holdMillis, Records.body(order));
    }

    public static OrderRequest of(Kind kind, String orderId, long holdMillis) {
        return new OrderRequest(kind, Checks.text("order id", orderId), List.of(), holdMillis, NO_BODY);
    }

    public String id() {
        return id;
    }

    public List<Line> lines() {
        return lines;
    }

    byte[] field() {
        return field;
    }

    int size() {
        return Double.BYTES + 1 + Double.BYTES + 1 + Short.BYTES + body.length;
    }

    void writeTo(ByteBuffer out, double lapses, int cartNumber) {
        out.putDouble(lapses).put(kind.code).putDouble((double) holdMillis).put((byte) cartNumber);
        Layout.putSized(out, body);
    }
}
