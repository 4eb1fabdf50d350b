package dev.larder.cache;

/**
 * The loader threw or returned null, or the reader was interrupted, in which case its flag is still set. Nothing was
 * cached. Readers in this process that were waiting for a loader get its failure too.
 */
public final class LoadFailedException extends CacheException {

    /** Makes one whose cause is what the loader threw. */
    public LoadFailedException(String message, Throwable cause) {
        super(message, cause);
    }
}
