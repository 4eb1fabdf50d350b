package dev.larder.verification.drill.history;

/** What a caller can do. Each comment gives a {@link Call}'s subject, argument and result. */
public enum Op {
    /** Keys; nothing; the key that each value belongs to. */
    GET(Area.READ, 1),
    MGET(Area.READ, 1),
    BORROW(Area.READ, 3),

    /** Lists; a token for each; for each the length of the list, or an {@link Ending}. */
    PUSH(Area.APPEND, 1),
    PIPELINE(Area.APPEND, 1),
    SCRIPT(Area.APPEND, 1),
    TRANSACTION(Area.APPEND, 1),
    WATCH(Area.APPEND, 4),

    /** Rows; nothing; for each "row@version", or "-" if it was not cached. A read may wait out two leases. */
    READ(Area.CACHE_READ, 8),
    READ_ALL(Area.CACHE_READ, 8),
    PEEK(Area.CACHE_READ, 1),

    /** Rows; nothing; "done" or "deferred", and then the version committed to each row. */
    INVALIDATE(Area.CACHE_WRITE, 1),
    UPDATE(Area.CACHE_WRITE, 3),
    CLEAR(Area.CACHE_WRITE, 0),

    /** A note from inside an update, which ends just after the commit: rows; nothing; their versions. */
    COMMIT(Area.NOTE, 0),

    /** An id; nothing; the kind of outcome, and the id that it carries. */
    DEDUCT(Area.ORDER, 1),
    DEDUCT_ONE(Area.ORDER, 1),
    RESERVE(Area.ORDER, 1),
    CONFIRM(Area.ORDER, 1),
    CANCEL(Area.ORDER, 1),
    EXTEND(Area.ORDER, 1),
    LOOK_UP(Area.ORDER, 1),
    REFUND(Area.ORDER, 1),
    ADJUST(Area.ORDER, 1),

    /** Nothing; nothing; "sku/available/held/sold" for each SKU. */
    LEVELS(Area.STOCK, 1),
    POLL(Area.STOCK, 0),

    /** A note from a journal consumer's handler: nothing; nothing; a {@link Delivery} for each entry. */
    DELIVERY(Area.NOTE, 0),

    /** An inventory; the result that is due after the steps before; the result. */
    OPEN(Area.STEP, 1),
    DEFINE(Area.STEP, 1),
    SCHEDULE(Area.STEP, 1),
    TRY_TO_BUY(Area.STEP, 1),
    PAUSE(Area.STEP, 1),
    RESUME(Area.STEP, 1),
    STATUS(Area.STEP, 1),
    AUDIT(Area.STEP, 0),
    RECONCILE(Area.STEP, 0),
    SCAN(Area.STEP, 0),
    DELETE(Area.STEP, 1);

    public enum Area {
        READ,
        APPEND,
        CACHE_READ,
        CACHE_WRITE,
        ORDER,
        STOCK,
        STEP,
        NOTE
    }

    private final Area area;
    private final int timeouts;

    Op(Area area, int timeouts) {
        this.area = area;
        this.timeouts = timeouts;
    }

    public Area area() {
        return area;
    }

    /** How many timeouts a call may take; 0 if it has one for each of any number of pages. */
    public int timeouts() {
        return timeouts;
    }

    public boolean isInventory() {
        return area == Area.ORDER || area == Area.STOCK || area == Area.STEP;
    }
}
