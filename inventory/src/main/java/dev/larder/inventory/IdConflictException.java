package dev.larder.inventory;

/** An order, refund or adjustment was sent under an id that has taken effect with other contents. Nothing changed. */
public final class IdConflictException extends IllegalArgumentException {

    /**
     * Makes the exception.
     *
     * @param message which id, and what may differ
     */
    public IdConflictException(String message) {
        super(message);
    }
}
