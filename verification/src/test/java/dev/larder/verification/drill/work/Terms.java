package dev.larder.verification.drill.work;

import java.time.Duration;

/** The settings that clients run with and checkers hold them to. They are short, so that faults outlast them. */
public final class Terms {

    public static final Duration TIMEOUT = Duration.ofSeconds(1);
    public static final Duration LEASE = TIMEOUT.multipliedBy(2);

    private Terms() {}
}
