package dev.larder.inventory.internal.sale;

import dev.larder.core.spi.Gateway;
import dev.larder.inventory.Audit;
import dev.larder.inventory.Books;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.InventorySettings;
import dev.larder.inventory.InventoryStats;
import dev.larder.inventory.Item;
import dev.larder.inventory.Journal;
import dev.larder.inventory.Level;
import dev.larder.inventory.Limits;
import dev.larder.inventory.Line;
import dev.larder.inventory.Order;
import dev.larder.inventory.OrderRecord;
import dev.larder.inventory.Outcome;
import dev.larder.inventory.Reconciliation;
import dev.larder.inventory.Refund;
import dev.larder.inventory.SaleStatus;
import dev.larder.inventory.internal.books.Auditor;
import dev.larder.inventory.internal.books.Reader;
import dev.larder.inventory.internal.books.Reconciler;
import dev.larder.inventory.internal.journal.StreamJournal;
import dev.larder.inventory.internal.link.Arguments;
import dev.larder.inventory.internal.link.Calls;
import dev.larder.inventory.internal.link.Gatherer;
import dev.larder.inventory.internal.link.Link;
import dev.larder.inventory.internal.link.OrderRequest;
import dev.larder.inventory.internal.link.OrderRequest.Kind;
import dev.larder.inventory.internal.link.Witness;
import dev.larder.inventory.internal.store.Checks;
import dev.larder.inventory.internal.store.Layout;
import dev.larder.inventory.internal.store.Pages;
import dev.larder.inventory.internal.store.Records;
import dev.larder.inventory.internal.store.Scripts;
import dev.larder.inventory.internal.store.StoredItem;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Maps each operation to its script. */
final class RedisInventory implements Inventory {

    private final String name;
    private final Calls calls;
    private final Gatherer gatherer;
    private final Reader reader;
    private final StreamJournal journal;
    private final OrderIds ids = new OrderIds();
    private final LongAdder sold = new LongAdder();
    private final LongAdder held = new LongAdder();
    private final LongAdder refused = new LongAdder();

    RedisInventory(Gateway gateway, String name, InventorySettings settings, Witness witness) {
        Link link = new Link(gateway, name, settings, witness);
        this.name = name;
        this.calls = new Calls(link);
        this.gatherer = new Gatherer(link, calls, settings.maxQueued());
        this.reader = new Reader(calls);
        this.journal = new StreamJournal(calls, settings.takeoverAfter());
    }

    void open() {
        failOnObjection("opened", calls.read(Scripts.CONTROL, Arguments.of("open")));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void defineAll(Collection<Item> items) {
        Books distinct = new Books();
        items.forEach(distinct::item);
        for (List<Item> page : Pages.of(distinct.items())) {
            Arguments arguments = Arguments.of()
                    .withSkus(page.stream().map(Item::sku).toList())
                    .plus(page.stream()
                            .map(item -> StoredItem.of(item, 0, 0).encode())
                            .toList());
            List<?> refusal = calls.write(Scripts.DEFINE, arguments);
            if (!refusal.isEmpty()) {
                throw new IllegalStateException("\"" + Layout.text((byte[]) refusal.get(0)) + "\" cannot be given a"
                        + " limit per customer: it has units held or sold without one, whose buyers were not counted");
            }
        }
    }

    @Override
    public Outcome deduct(String sku, long quantity) {
        return deduct(new Order(ids.next(), Optional.empty(), List.of(new Line(sku, quantity))));
    }

    @Override
    public Outcome deduct(Order order) {
        return place(OrderRequest.of(Kind.DEDUCT, order, 0));
    }

    @Override
    public Outcome reserve(Order order, Duration hold) {
        return place(OrderRequest.of(Kind.RESERVE, order, millis(hold)));
    }

    @Override
    public Outcome confirm(String orderId) {
        Outcome outcome = ask(OrderRequest.of(Kind.CONFIRM, orderId, 0));
        if (outcome instanceof Outcome.Sold) {
            sold.increment();
        }
        return outcome;
    }

    @Override
    public Outcome cancel(String orderId) {
        return ask(OrderRequest.of(Kind.CANCEL, orderId, 0));
    }

    @Override
    public Outcome extend(String orderId, Duration fromNow) {
        return ask(OrderRequest.of(Kind.EXTEND, orderId, millis(fromNow)));
    }

    @Override
    public Outcome refund(Refund refund) {
        return Answers.toRefund(refund, amend(Layout.REFUND, refund.id(), Records.kind(refund), Records.body(refund)));
    }

    @Override
    public Outcome adjust(String id, String sku, long change) {
        Checks.text("adjustment id", id);
        byte[] body = Layout.body(Checks.text("SKU", sku), Checks.change(sku, change));
        return Answers.toAdjustment(id, sku, change, amend(Layout.ADJUSTMENT, id, Records.ADJUSTED, body));
    }

    @Override
    public Optional<OrderRecord> order(String orderId) {
        ByteBuffer answer = ByteBuffer.wrap(gatherer.ask(OrderRequest.of(Kind.LOOK_UP, orderId, 0)));
        return answer.get() == 'R' ? Optional.of(Records.order(orderId, answer)) : Optional.empty();
    }

    @Override
    public Level level(String sku) {
        Level level = levels(List.of(sku)).get(sku);
        if (level == null) {
            throw new NoSuchElementException("Inventory \"" + name + "\" has no SKU \"" + sku + "\"");
        }
        return level;
    }

    @Override
    public Map<String, Level> levels(Collection<String> skus) {
        skus.forEach(sku -> Checks.text("SKU", sku));
        return reader.levels(skus);
    }

    @Override
    public Stream<Level> scan() {
        return reader.items().map(seen -> seen.value().level());
    }

    @Override
    public void schedule(@Nullable Instant opensAt, @Nullable Instant closesAt) {
        double opens = opensAt == null ? Double.NEGATIVE_INFINITY : millis(opensAt);
        double closes = closesAt == null ? Double.POSITIVE_INFINITY : millis(closesAt);
        if (opens >= closes) {
            throw new IllegalArgumentException("A sale that opens at " + opensAt + " cannot close at " + closesAt);
        }
        calls.write(Scripts.CONTROL, Arguments.of("schedule").plus(List.of(Layout.numbers(opens, closes))));
    }

    @Override
    public void pause() {
        calls.write(Scripts.CONTROL, Arguments.of("pause", "1"));
    }

    @Override
    public void resume() {
        calls.write(Scripts.CONTROL, Arguments.of("pause", "0"));
    }

    @Override
    public SaleStatus status() {
        return reader.status().value();
    }

    @Override
    public Journal journal() {
        return journal;
    }

    @Override
    public Audit audit() {
        return new Auditor(name, reader, journal).audit();
    }

    @Override
    public Reconciliation reconcile(Books books) {
        return new Reconciler(calls, reader, books).reconcile();
    }

    @Override
    public void delete() {
        failOnObjection("deleted", calls.write(Scripts.CONTROL, Arguments.of("delete")));
    }

    @Override
    public InventoryStats stats() {
        return new InventoryStats(
                sold.sum(),
                held.sum(),
                refused.sum(),
                gatherer.batches(),
                gatherer.batchedRequests(),
                calls.lostReplies(),
                calls.unknownOutcomes(),
                gatherer.queued());
    }

    @Override
    public String toString() {
        return "Inventory[" + name + "]";
    }

    private Outcome place(OrderRequest request) {
        Outcome outcome = ask(request);
        (outcome instanceof Outcome.Sold ? sold : outcome instanceof Outcome.Held ? held : refused).increment();
        return outcome;
    }

    private Outcome ask(OrderRequest request) {
        return Answers.toOrder(request.id(), request.lines(), gatherer.ask(request));
    }

    private byte[] amend(char space, String id, char kind, byte[] body) {
        Arguments arguments = Arguments.of(String.valueOf(kind))
                .withRecords(List.of(Layout.field(space, id)))
                .plus(List.of(body));
        return (byte[]) calls.write(id, Scripts.AMEND, arguments).get(0);
    }

    private void failOnObjection(String action, List<?> answers) {
        if (!answers.isEmpty()) {
            throw new IllegalStateException(
                    "Inventory \"" + name + "\" cannot be " + action + ": " + Layout.text((byte[]) answers.get(0)));
        }
    }

    private static long millis(Duration hold) {
        return Checks.duration("length of a hold", hold, Limits.MAX_HOLD).toMillis();
    }

    /** Unlike {@code toEpochMilli}, takes {@code Instant.MIN} and {@code Instant.MAX}. */
    private static double millis(Instant time) {
        return time.getEpochSecond() * 1000.0 + Math.floor(time.getNano() / 1e6);
    }
}
