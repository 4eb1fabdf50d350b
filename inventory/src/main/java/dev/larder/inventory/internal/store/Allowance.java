package dev.larder.inventory.internal.store;

import java.nio.ByteBuffer;

/** Names the count of the units that one customer has of one limited SKU. */
public record Allowance(String sku, String customer) {

    public static Allowance decode(byte[] field) {
        ByteBuffer in = ByteBuffer.wrap(field).position(1);
        return new Allowance(Layout.sizedText(in), Layout.text(Layout.take(in, in.remaining())));
    }

    public byte[] field() {
        byte[] item = Layout.bytes(sku);
        byte[] buyer = Layout.bytes(customer);
        byte[] field = new byte[1 + Short.BYTES + item.length + buyer.length];
        Layout.putSized(ByteBuffer.wrap(field).put((byte) Layout.ALLOWANCE), item)
                .put(buyer);
        return field;
    }
}
