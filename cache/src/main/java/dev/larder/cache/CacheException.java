package dev.larder.cache;

import org.jspecify.annotations.Nullable;

/** A cache could not answer a read, or would not start an update. */
public abstract sealed class CacheException extends RuntimeException
        permits LoadFailedException, LoadRejectedException, UpdateRefusedException {

    CacheException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
