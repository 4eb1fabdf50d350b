package dev.larder.examples.support;

/** What users' text must be like for both databases to store it unchanged. */
public final class Text {

    private static final int MAX_LENGTH = 256;

    private Text() {}

    /**
     * Returns {@code text} as it is.
     *
     * @throws IllegalArgumentException if it is empty or too long, or has a NUL or half of a surrogate pair
     */
    public static String check(String name, String text) {
        if (text.isEmpty() || text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(name + " must have from 1 to " + MAX_LENGTH + " characters");
        }
        if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
            throw new IllegalArgumentException(name + " must not have a NUL or half of a surrogate pair");
        }
        return text;
    }
}
