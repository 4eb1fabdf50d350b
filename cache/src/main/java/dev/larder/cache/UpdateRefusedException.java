package dev.larder.cache;

/**
 * The keys of an {@link CacheAside#update} could not be marked in Redis. From {@code update} itself, it means that the
 * write did not run; from {@link Update#add}, that the write should roll back.
 */
public final class UpdateRefusedException extends CacheException {

    /** Makes one whose cause is the failure of Redis. */
    public UpdateRefusedException(String message, Throwable cause) {
        super(message, cause);
    }
}
