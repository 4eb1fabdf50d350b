package dev.larder.cache.internal.entry;

import org.jspecify.annotations.Nullable;

/**
 * What one read found in a key.
 *
 * @param raw the reply; null if the key is missing or of another type than the layout's
 * @param header null if there is none
 * @param payload null unless this is a whole value or absence
 */
public record Entry(
        @Nullable Object raw,
        @Nullable Header header,
        @Nullable Payload payload) {

    /** A key that does not exist. */
    public static final Entry NOTHING = new Entry(null, null, null);

    /** Returns the entry that a header makes of {@code size} bytes, which hold {@code payload} if it is a value. */
    static Entry of(Object raw, @Nullable Header header, long size, Payload payload) {
        if (header == null || header.size() != size) {
            return new Entry(raw, header, null);
        }
        return switch (header.kind()) {
            case VALUE -> new Entry(raw, header, payload);
            case ABSENT -> new Entry(raw, header, Payload.ABSENT);
            case LEASE, MARK -> new Entry(raw, header, null);
        };
    }

    public @Nullable String lease() {
        return header == null ? null : header.lease();
    }

    /** Returns whether the key holds something that Larder would not have written. */
    public boolean isDamaged() {
        return raw != null
                && payload == null
                && (header == null || header.kind() == Header.Kind.VALUE || header.kind() == Header.Kind.ABSENT);
    }
}
