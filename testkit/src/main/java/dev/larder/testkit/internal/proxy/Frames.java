package dev.larder.testkit.internal.proxy;

/**
 * Finds where the top-level RESP values of a stream end, whichever way it was cut into reads. From the first byte that
 * is not RESP (TLS, an inline command), each read counts as one value.
 */
final class Frames {
    private byte type;
    private long number;
    private boolean negative;
    private long bytesToSkip;
    private long valuesMissing;
    private boolean push;
    private boolean opaque;

    /** Returns the index just past the end of the current value, or -1 if it does not end before {@code to}. */
    int nextEnd(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && !opaque) {
            boolean valueEnded;
            if (bytesToSkip > 0) {
                int skipped = (int) Math.min(bytesToSkip, to - at);
                at += skipped;
                bytesToSkip -= skipped;
                valueEnded = bytesToSkip == 0;
            } else {
                valueEnded = readHeader(bytes[at++]);
            }
            if (valueEnded && --valuesMissing == 0) {
                return at;
            }
        }
        return opaque && from < to ? to : -1;
    }

    private boolean readHeader(byte next) {
        if (type == 0) {
            begin(next);
        } else if (next == '\n') {
            return endHeader();
        } else if (next == '-') {
            negative = true;
        } else if (next != '\r') {
            number = number * 10 + (next - '0');
        }
        return false;
    }

    private void begin(byte marker) {
        opaque = "*$+-:_,#(=!~>%|".indexOf(marker) < 0;
        type = marker;
        number = 0;
        negative = false;
        if (valuesMissing == 0) {
            valuesMissing = 1;
            push = marker == '>';
        }
    }

    private boolean endHeader() {
        if (!negative) {
            switch (type) {
                case '$', '=', '!' -> bytesToSkip = number + 2;
                case '*', '~', '>' -> valuesMissing += number;
                case '%' -> valuesMissing += 2 * number;
                case '|' -> valuesMissing += 2 * number + 1;
                default -> {}
            }
        }
        type = 0;
        return bytesToSkip == 0;
    }

    /** Whether the value that just ended was a push, which answers no request. */
    boolean wasPush() {
        return push && !opaque;
    }

    boolean isOpaque() {
        return opaque;
    }

    void becomeOpaque() {
        opaque = true;
    }
}
