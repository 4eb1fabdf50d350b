package dev.larder.verification.drill.work;

import dev.larder.verification.drill.history.Call.Caller;
import java.time.Duration;

/**
 * What a {@link Subject} is given to work with.
 *
 * @param hocon the contents of a {@code larder.redis} section
 * @param afterCommit to be run right after an update's commit
 */
public record Post(Caller caller, String hocon, Duration timeout, Board board, Runnable afterCommit) {}
