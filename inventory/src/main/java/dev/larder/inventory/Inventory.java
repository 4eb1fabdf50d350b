package dev.larder.inventory;

import com.typesafe.config.Config;
import dev.larder.core.NotSentException;
import dev.larder.core.OutcomeUnknownException;
import dev.larder.core.Redis;
import dev.larder.inventory.internal.sale.Inventories;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stock that is not sold twice. Thread-safe, and needs no closing.
 *
 * <ol>
 *   <li>For every SKU, at every moment, stock put in = available + held + sold. A cart is taken whole or not at all.
 *   <li>Within the retention period an id takes effect once, however often and from wherever it is sent. A caller who
 *       was told "no" is never charged by an earlier attempt of the same call.
 *   <li>An acknowledged change survives a failover to the most up-to-date replica. If Redis does go back in time, the
 *       inventory halts as soon as a client that saw a lost change calls.
 *   <li>Every movement is in the {@link #journal}.
 * </ol>
 *
 * <p>A call repeats itself after a lost reply, and ends within the client's {@code timeout}; bulk calls have that long
 * for each page. Besides what each method says, a call may throw:
 *
 * <ul>
 *   <li>{@code IllegalArgumentException} for input past the {@link Limits};
 *   <li>{@link NotSentException} if it had no effect, as when Redis is down or a needed replica is away;
 *   <li>{@link OutcomeUnknownException}, with the id, if it may have had: send the same request again to find out;
 *   <li>{@code JedisDataException} if Redis refused to write, as when it is full; nothing was changed;
 *   <li>{@link InventoryHaltedException} if it is about an order or changes stock, and the inventory is halted;
 *   <li>{@code IllegalStateException} if the client is closed or the inventory was deleted.
 * </ul>
 */
public interface Inventory {

    /** Opens an inventory with the default settings. See {@link #open(Redis, String, InventorySettings)}. */
    static Inventory open(Redis redis, String name) {
        return open(redis, name, InventorySettings.defaults());
    }

    /** Opens an inventory with a section that {@link InventorySettings#from} reads. */
    static Inventory open(Redis redis, String name, Config settings) {
        return open(redis, name, InventorySettings.from(settings));
    }

    /**
     * Opens an inventory, which is created empty and on sale if it does not exist. A client gives the same object for
     * the same name and settings.
     *
     * @param name not empty, and without braces or colons
     * @throws IllegalStateException if the server's eviction policy could evict stock, or a newer Larder has written
     *     the inventory in a layout that this one does not know
     */
    static Inventory open(Redis redis, String name, InventorySettings settings) {
        return Inventories.open(redis.gateway(), name, settings);
    }

    /** Returns the name. */
    String name();

    /** Creates a SKU with no limit per customer, unless it exists. */
    default void define(String sku, long quantity) {
        define(Item.of(sku, quantity));
    }

    /**
     * Creates a SKU. If it exists its counts stay as they are, so every process may do this when it starts; only a
     * limit per customer, if the item has one, is applied.
     *
     * @throws IllegalStateException if that would put a first limit on a SKU with units held or sold, whose buyers
     *     were not counted
     */
    default void define(Item item) {
        defineAll(List.of(item));
    }

    /** Does {@link #define(Item)} for any number of different SKUs, a page at a time. If it fails, call it again. */
    void defineAll(Collection<Item> items);

    /** Does {@link #deduct(Order)} for one line with no customer, under a new id that the outcome carries. */
    Outcome deduct(String sku, long quantity);

    /**
     * Sells a cart.
     *
     * @return {@code Sold}, {@code OutOfStock}, {@code OverLimit}, {@code UnknownSku} or {@code NotOnSale}; for an id
     *     that was taken before, the state that it is in
     * @throws IdConflictException if the id was taken with another cart or customer
     * @throws IllegalArgumentException if a line has a limit per customer and the order has no customer
     */
    Outcome deduct(Order order);

    /** As {@link #deduct(Order)}, but sets the units aside until the hold is confirmed, is cancelled or runs out. */
    Outcome reserve(Order order, Duration hold);

    /**
     * Sells a held order, also while the sale is paused or closed.
     *
     * @return {@code Sold}, {@code Expired}, {@code Cancelled} or {@code UnknownOrder}
     */
    Outcome confirm(String orderId);

    /**
     * Releases a held order, also while the sale is paused or closed. An id that has not been seen is remembered as
     * cancelled, so that its order takes nothing if it arrives later.
     *
     * @return {@code Cancelled}, {@code Expired}, or {@code Sold}, which only a {@link #refund} undoes
     */
    Outcome cancel(String orderId);

    /**
     * Makes a hold last for at least {@code fromNow}. Never shortens it.
     *
     * @return {@code Held}, {@code Expired}, {@code Cancelled}, {@code Sold} or {@code UnknownOrder}
     */
    Outcome extend(String orderId, Duration fromNow);

    /**
     * Undoes part or all of a sale.
     *
     * @return {@code Refunded}, {@code OverRefund} or {@code UnknownOrder}
     * @throws IdConflictException if the id was used for another refund
     */
    Outcome refund(Refund refund);

    /**
     * Puts stock in, or takes available stock out if {@code change} is negative.
     *
     * @param id what makes the adjustment take effect once; it may equal an order's id
     * @return {@code Adjusted}, {@code UnknownSku}, or {@code OutOfStock}, which says how much could be taken
     * @throws IdConflictException if the id was used for another adjustment
     * @throws IllegalArgumentException if the stock would pass the limit
     */
    Outcome adjust(String id, String sku, long change);

    /** Returns an order that was taken or cancelled within the retention period. As dependable as a sale's answer. */
    Optional<OrderRecord> order(String orderId);

    /**
     * Returns a SKU's level, with expired holds counted as available.
     *
     * @throws java.util.NoSuchElementException if it is not defined
     */
    Level level(String sku);

    /** Returns levels in the order asked, without SKUs that are not defined. Up to 128 are read at one moment. */
    Map<String, Level> levels(Collection<String> skus);

    /** Returns the level of every SKU once, in no order, fetching them as the stream is read. */
    Stream<Level> scan();

    /**
     * Sets when orders are taken, on Redis's clock.
     *
     * @param opensAt the first moment, or null for no opening time
     * @param closesAt the first moment at which they no longer are, or null for no closing time
     */
    void schedule(@Nullable Instant opensAt, @Nullable Instant closesAt);

    /** Refuses new orders until {@link #resume}. Everything else goes on, but for the pruning of old records. */
    void pause();

    /** Ends a pause. The schedule still applies. */
    void resume();

    /** Returns whether orders are taken now. */
    SaleStatus status();

    /** Returns the journal. */
    Journal journal();

    /**
     * Recomputes every level from the stock put in, the order records and the totals of pruned orders. Holds may be
     * confirmed, be cancelled or expire meanwhile.
     *
     * @throws IllegalStateException unless the inventory is paused or halted throughout
     */
    Audit audit();

    /**
     * Sets the inventory right from the shop's records, and ends a halt. The stock put in and the limits become the
     * books', less write-offs that only Redis has; sales and refunds become those of the books and of Redis together;
     * levels and customers' counts follow from that. The inventory is halted meanwhile, and stays so if this fails:
     * call it again.
     *
     * @throws IllegalArgumentException if the books lack a SKU, the sale of a refund, or sales that Redis has pruned
     */
    Reconciliation reconcile(Books books);

    /**
     * Deletes the stock, records and journal. One small key stays, by which other clients tell this from a loss.
     * Opening the name again starts an empty inventory.
     *
     * @throws IllegalStateException if it is neither paused nor closed, has live holds, or a journal group is behind
     */
    void delete();

    /** Returns this client's counts, without calling Redis. */
    InventoryStats stats();
}
