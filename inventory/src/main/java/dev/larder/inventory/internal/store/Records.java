package dev.larder.inventory.internal.store;

import dev.larder.inventory.Line;
import dev.larder.inventory.Order;
import dev.larder.inventory.OrderRecord;
import dev.larder.inventory.OrderRecord.State;
import dev.larder.inventory.Refund;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Values of the records hash: a state, two times, a body, and for a sale the units refunded of each line. */
public final class Records {

    public static final char ADJUSTED = 'A';

    private static final int BODY_AT = 1 + 2 * Double.BYTES;

    private Records() {}

    public static OrderRecord order(String id, ByteBuffer in) {
        State state = switch (in.get()) {
            case 'H' -> State.HELD;
            case 'S' -> State.SOLD;
            case 'C' -> State.CANCELLED;
            case 'E' -> State.EXPIRED;
            default -> throw new IllegalStateException("The record of order \"" + id + "\" is damaged");
        };
        Instant since = Instant.ofEpochMilli(Layout.number(in));
        Instant until = Instant.ofEpochMilli(Layout.number(in));
        Order order = in.hasRemaining() ? cart(id, in) : Order.withId(id);
        List<Line> refunded = new ArrayList<>();
        for (int i = 0; in.hasRemaining(); i++) {
            long units = Layout.number(in);
            if (units > 0) {
                refunded.add(new Line(order.lines().get(i).sku(), units));
            }
        }
        Optional<Instant> expiresAt = state == State.HELD ? Optional.of(until) : Optional.empty();
        return new OrderRecord(order, state, since, expiresAt, List.copyOf(refunded));
    }

    public static Refund refund(String id, byte[] value) {
        return refund(id, (char) value[0], ByteBuffer.wrap(value).position(BODY_AT));
    }

    static Refund refund(String id, char kind, ByteBuffer body) {
        return new Refund(id, Layout.sizedText(body), Layout.lines(body), kind == 'R');
    }

    static Order cart(String id, ByteBuffer body) {
        Optional<String> customer = Optional.of(Layout.sizedText(body)).filter(name -> !name.isEmpty());
        return new Order(id, customer, Layout.lines(body));
    }

    public static byte[] body(Order order) {
        return Layout.body(order.customer().orElse(""), Checks.notEmpty(order.id(), order.lines()));
    }

    public static byte[] body(Refund refund) {
        return Layout.body(refund.orderId(), Checks.notEmpty(refund.id(), refund.lines()));
    }

    public static char kind(Refund refund) {
        return refund.restock() ? 'R' : 'W';
    }

    /** Encodes a sale, with the units refunded by SKU. The script that stores it fills in the times. */
    public static byte[] sale(Order order, Map<String, Long> refunded) {
        double[] units = order.lines().stream()
                .mapToDouble(line -> refunded.getOrDefault(line.sku(), 0L).doubleValue())
                .toArray();
        return encode('S', body(order), refunded.isEmpty() ? new byte[0] : Layout.numbers(units));
    }

    /** Encodes a refund or adjustment. The script that stores it fills in the times. */
    public static byte[] amendment(char kind, byte[] body) {
        return encode(kind, body, new byte[0]);
    }

    private static byte[] encode(char state, byte[] body, byte[] tail) {
        byte[] value = new byte[BODY_AT + body.length + tail.length];
        ByteBuffer.wrap(value).put((byte) state).position(BODY_AT).put(body).put(tail);
        return value;
    }
}
