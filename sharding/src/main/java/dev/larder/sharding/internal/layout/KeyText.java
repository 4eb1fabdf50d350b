package dev.larder.sharding.internal.layout;

import java.util.HexFormat;

/** Shows keys in messages. */
public final class KeyText {

    private KeyText() {}

    /** Returns a key in quotes, escaped so that it can be pasted into {@code redis-cli}. */
    public static String quote(byte[] key) {
        StringBuilder text = new StringBuilder("\"");
        for (byte b : key) {
            if (b == '"' || b == '\\') {
                text.append('\\').append((char) b);
            } else if (b >= ' ' && b <= '~') {
                text.append((char) b);
            } else {
                text.append("\\x").append(HexFormat.of().toHexDigits(b));
            }
        }
        return text.append('"').toString();
    }
}
