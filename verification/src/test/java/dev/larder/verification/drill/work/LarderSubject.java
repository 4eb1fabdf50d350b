package dev.larder.verification.drill.work;

import com.typesafe.config.ConfigFactory;
import dev.larder.cache.CacheAside;
import dev.larder.cache.CacheBuilder;
import dev.larder.core.Redis;
import dev.larder.core.RedisSettings;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.InventorySettings;
import dev.larder.inventory.JournalConsumer;
import dev.larder.inventory.JournalEntry;
import dev.larder.verification.drill.history.Aftermath;
import dev.larder.verification.drill.history.Call.Caller;
import dev.larder.verification.drill.work.Truth.Row;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Larder, with its default settings but for shorter times. */
public final class LarderSubject implements Subject {

    private static final String LEDGER = "ledger";

    private final Post post;
    private final Redis redis;
    private final Truth truth;
    private final CacheAside<Integer, Row> strings;
    private final CacheAside<Integer, Row> hashes;
    private final Inventory sale;
    private final JournalConsumer ledger;

    public LarderSubject(Post post) {
        this.post = post;
        Caller caller = post.caller();
        RedisSettings.Builder settings = RedisSettings.from(ConfigFactory.parseString(post.hocon())).toBuilder()
                .clientName(caller.name())
                .timeout(post.timeout());
        // So light a load would seldom reach the shared connection.
        redis = Redis.connect(
                settings.set("shared.direct-calls", caller.seat() % 3 * 2).build());
        truth = new Truth(post.board());
        strings = cache("string").build(redis);
        hashes = cache("hash")
                .hashLayout()
                .ttl(Duration.ofSeconds(1))
                .refreshAhead(Duration.ofMillis(500))
                .build(redis);
        InventorySettings stock = InventorySettings.defaults().withTakeoverAfter(Duration.ofMillis(500));
        sale = Waits.despiteFaults(() -> Inventory.open(redis, Catalogue.SALE, stock));
        ledger = Waits.despiteFaults(() -> sale.journal().consumer(LEDGER, "seat" + caller.seat()));
        warmUp(strings, 0);
        warmUp(hashes, CacheWork.ROWS);
    }

    /** Loading Jackson's classes takes a starved JVM seconds, and is not a wait for Redis that a timeout covers. */
    private static void warmUp(CacheAside<Integer, Row> cache, int firstRow) {
        List<Integer> rows = IntStream.range(0, CacheWork.ROWS)
                .mapToObj(row -> firstRow + row)
                .toList();
        cache.getAll(rows);
        cache.getAll(rows);
    }

    private CacheBuilder<Integer, Row> cache(String name) {
        return CacheAside.builder(name, Integer.class, Row.class)
                .loader(truth::find)
                .bulkLoader(truth::findAll)
                .lease(Terms.LEASE)
                .nearCache(post.caller().hasNearCache() ? 1_000 : 0);
    }

    @Override
    public void prepare() {
        PlainWork.prepare(redis);
        sale.defineAll(Catalogue.ITEMS);
    }

    @Override
    public List<Move> moves() {
        OrderWork orders = new OrderWork(post.board());
        return Stream.of(
                        PlainWork.commands(redis),
                        PlainWork.batches(redis),
                        new CacheWork(truth, 0).all(strings, post.afterCommit()),
                        new CacheWork(truth, CacheWork.ROWS).all(hashes, post.afterCommit()),
                        orders.basics(
                                sale::deduct,
                                sku -> sale.deduct(sku, 1),
                                () -> sale.levels(Catalogue.SKUS),
                                this::poll),
                        orders.rest(sale))
                .flatMap(List::stream)
                .toList();
    }

    private int poll(Consumer<List<JournalEntry>> handler) {
        return ledger.poll(Duration.ZERO, handler::accept);
    }

    @Override
    public Optional<Consumer<Worker>> steward() {
        return Optional.of(new Steward(redis, sale));
    }

    @Override
    public Aftermath inspect(Worker worker) {
        Waits.until(() -> sale.scan().allMatch(level -> level.held() == 0));
        Waits.until(() -> OrderWork.poll(worker, this::poll).ok() && ledger.lag() == 0);
        return new Aftermath(
                PlainWork.lists(redis),
                sale.levels(Catalogue.SKUS),
                sale.journal().entries().toList());
    }

    @Override
    public long nearHits() {
        return strings.stats().nearHits() + hashes.stats().nearHits();
    }

    @Override
    public void close() {
        redis.close();
    }
}
