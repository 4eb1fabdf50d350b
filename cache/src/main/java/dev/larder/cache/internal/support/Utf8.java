package dev.larder.cache.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;

/** UTF-8 that never turns two texts into the same bytes, as {@link String#getBytes} does with its question marks. */
public final class Utf8 {

    private Utf8() {}

    /** Returns whether every surrogate in {@code text} is part of a pair. */
    public static boolean canEncode(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return UTF_8.newEncoder().canEncode(text);
            }
        }
        return true;
    }

    /** Returns the bytes of {@code text}, or throws an {@code IllegalArgumentException} that calls it {@code what}. */
    public static byte[] encode(String text, String what) {
        if (!canEncode(text)) {
            throw new IllegalArgumentException(what + " contains half of a surrogate pair, which UTF-8 cannot hold");
        }
        return text.getBytes(UTF_8);
    }

    /** Returns the bytes of a number, or of text that Larder made itself. */
    public static byte[] bytes(Object word) {
        return word.toString().getBytes(UTF_8);
    }

    /** Returns the text of a bulk reply. */
    public static String text(Object bytes) {
        return new String((byte[]) bytes, UTF_8);
    }
}
