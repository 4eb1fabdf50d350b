package dev.larder.inventory.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.inventory.Limits;
import dev.larder.inventory.Line;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Refuses input that the layout cannot hold. Each method returns what it was given, in the form to store. */
public final class Checks {

    private static final int MAX_BYTES_PER_CHAR = 3;

    private Checks() {}

    public static String text(String what, String text) {
        Objects.requireNonNull(text, what);
        if (text.isEmpty()) {
            throw new IllegalArgumentException("The " + what + " must not be empty");
        }
        if (text.length() > Limits.MAX_TEXT_BYTES
                || (text.length() > Limits.MAX_TEXT_BYTES / MAX_BYTES_PER_CHAR
                        && text.getBytes(UTF_8).length > Limits.MAX_TEXT_BYTES)) {
            throw new IllegalArgumentException("The " + what + " that starts \"" + text.substring(0, 32)
                    + "\" is longer than " + Limits.MAX_TEXT_BYTES + " bytes");
        }
        // UTF-8 would store half a surrogate pair as '?', making two ids one.
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                throw new IllegalArgumentException("The " + what + " \"" + text + "\" has half a surrogate pair");
            }
        }
        return text;
    }

    public static long number(String what, String sku, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(
                    "The " + what + " of \"" + sku + "\" must be from " + min + " to " + max + ", not " + value);
        }
        return value;
    }

    public static Duration duration(String what, Duration value, Duration max) {
        if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(max) > 0) {
            throw new IllegalArgumentException(
                    "The " + what + " must be from 1 ms to " + max.toDays() + " days, not " + value);
        }
        return value;
    }

    /** Sorts lines by SKU and adds up those of one SKU, so that equal carts are stored as equal bytes. */
    public static List<Line> cart(List<Line> lines) {
        if (lines.size() <= 1) {
            return List.copyOf(lines);
        }
        List<Line> sorted = new ArrayList<>(lines);
        sorted.sort(Comparator.comparing(Line::sku));
        List<Line> cart = new ArrayList<>();
        for (Line line : sorted) {
            int last = cart.size() - 1;
            if (last >= 0 && cart.get(last).sku().equals(line.sku())) {
                cart.set(last, new Line(line.sku(), cart.get(last).quantity() + line.quantity()));
            } else {
                cart.add(line);
            }
        }
        if (cart.size() > Limits.MAX_LINES) {
            throw new IllegalArgumentException("A cart may have " + Limits.MAX_LINES + " SKUs, not " + cart.size());
        }
        return List.copyOf(cart);
    }

    public static List<Line> notEmpty(String id, List<Line> lines) {
        if (lines.isEmpty()) {
            throw new IllegalArgumentException("\"" + id + "\" has no lines; add one with line(sku, quantity)");
        }
        return lines;
    }

    public static long change(String sku, long change) {
        return number("adjustment", sku, change, -Limits.MAX_STOCK, Limits.MAX_STOCK);
    }
}
