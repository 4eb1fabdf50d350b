package dev.larder.cache.internal.entry;

/** An encoded value: the bytes from {@code offset} to the end of an array that nobody changes. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would slow every hit.
public record Payload(byte[] bytes, int offset) {

    /** Stands for "there is no such key". */
    public static final Payload ABSENT = new Payload(new byte[0], 0);

    public int length() {
        return bytes.length - offset;
    }

    @SuppressWarnings("ReferenceEquality")
    public boolean isAbsent() {
        return this == ABSENT;
    }
}
