package dev.larder.verification.drill.work;

import dev.larder.inventory.Item;
import dev.larder.inventory.Line;
import dev.larder.inventory.Movement;
import dev.larder.inventory.Order;
import dev.larder.inventory.Refund;
import java.util.List;
import java.util.SplittableRandom;

/** What is on sale. An id says all about its request, so any client can repeat another's, and a checker knows it. */
public final class Catalogue {

    public static final String SALE = "sale";
    public static final String LIMITED = "limited";
    public static final int LIMIT = 2;

    /** Sold out much of the time, and the only SKU whose stock put in ever changes. */
    public static final String SCARCE = "scarce";

    /** Sold one at a time, under ids that the inventory makes. */
    public static final String LOOSE = "loose";

    private static final String PLENTY = "plenty";
    private static final long AMPLE = 1_000_000_000;
    private static final int ORDERS_PER_CUSTOMER = 8;

    public static final List<Item> ITEMS = List.of(
            Item.of(PLENTY, AMPLE),
            Item.of(LOOSE, AMPLE),
            Item.of(LIMITED, AMPLE).limitPerCustomer(LIMIT),
            Item.of(SCARCE, 10));

    public static final List<String> SKUS = ITEMS.stream().map(Item::sku).toList();

    private Catalogue() {}

    /** Returns the order "o7". Even numbers are for {@code deduct}, odd ones for {@code reserve}. */
    public static Order order(String id) {
        long number = numberOf(id);
        SplittableRandom random = new SplittableRandom(number);
        Order order = Order.withId(id)
                .customer("c" + number / (2 * ORDERS_PER_CUSTOMER))
                .line(PLENTY, 1 + random.nextInt(3));
        order = random.nextBoolean() ? order.line(LIMITED, 1) : order;
        return random.nextInt(3) == 0 ? order.line(SCARCE, 1 + random.nextInt(2)) : order;
    }

    /** Returns the refund "r14" or "r15", either of which is for a unit of the last line of order "o7". */
    public static Refund refund(String id) {
        long number = numberOf(id);
        List<Line> bought = order("o" + number / 2).lines();
        String sku = bought.get(bought.size() - 1).sku();
        Refund refund = Refund.of(id, "o" + number / 2).line(sku, 1);
        return sku.equals(SCARCE) && number % 2 == 1 ? refund.withoutRestocking() : refund;
    }

    /** Returns the adjustment "a7". */
    public static Movement.Adjusted adjustment(String id) {
        return new Movement.Adjusted(id, SCARCE, numberOf(id) % 4 == 0 ? -2 : 3);
    }

    private static long numberOf(String id) {
        return Long.parseLong(id.substring(1));
    }
}
