package dev.larder.core.spi;

/** The rules for names that become part of a key. */
public final class Names {

    /** Keys that start with this are Larder's own, and {@code larder:{name}:...} is routed by its tag everywhere. */
    public static final String RESERVED_PREFIX = "larder:";

    private Names() {}

    /**
     * Returns {@code name} if it can name a {@code kind} of thing, such as "cache".
     *
     * @throws IllegalArgumentException if it is empty, or has a brace or a colon
     */
    public static String check(String kind, String name) {
        if (name.isEmpty() || name.chars().anyMatch(c -> c == '{' || c == '}' || c == ':')) {
            throw new IllegalArgumentException(
                    "The " + kind + " name \"" + name + "\" must not be empty or contain '{', '}' or ':'");
        }
        return name;
    }
}
