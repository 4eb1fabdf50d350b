package dev.larder.cache;

/** A read needed the loader, but {@code max-concurrent-loads} were running for all of {@code max-load-wait}. */
public final class LoadRejectedException extends CacheException {

    /** Makes one without a cause. */
    public LoadRejectedException(String message) {
        super(message, null);
    }
}
