package dev.larder.verification.drill.naive;

import com.typesafe.config.ConfigFactory;
import dev.larder.cache.Invalidation;
import dev.larder.verification.drill.history.Aftermath;
import dev.larder.verification.drill.work.CacheWork;
import dev.larder.verification.drill.work.Move;
import dev.larder.verification.drill.work.OrderWork;
import dev.larder.verification.drill.work.PlainWork;
import dev.larder.verification.drill.work.Post;
import dev.larder.verification.drill.work.Subject;
import dev.larder.verification.drill.work.Truth;
import dev.larder.verification.drill.work.Truth.Row;
import dev.larder.verification.drill.work.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.executors.RetryableCommandExecutor;
import redis.clients.jedis.providers.PooledConnectionProvider;

/** The usual recipes, on one server: Jedis with its own retries, "exists, get, load, set", and a {@link NaiveShop}. */
public final class NaiveSubject implements Subject {

    private static final int ATTEMPTS = 10;

    private final Post post;
    private final UnifiedJedis redis;
    private final Truth truth;
    private final NaiveShop shop;

    public NaiveSubject(Post post) {
        this.post = post;
        DefaultJedisClientConfig config = DefaultJedisClientConfig.builder()
                .clientName(post.caller().name())
                .timeoutMillis((int) post.timeout().toMillis())
                .autoNegotiateProtocol(false)
                .build();
        PooledConnectionProvider pool =
                new PooledConnectionProvider(serverOf(post), config, new ConnectionPoolConfig());
        RetryableCommandExecutor retrying = new RetryableCommandExecutor(pool, ATTEMPTS, Duration.ofSeconds(10));
        redis = new UnifiedJedis(retrying, pool, RedisProtocol.RESP2, null) {};
        truth = new Truth(post.board());
        shop = new NaiveShop(redis);
    }

    static HostAndPort serverOf(Post post) {
        return HostAndPort.from(
                ConfigFactory.parseString(post.hocon()).getStringList("nodes").get(0));
    }

    @Override
    public void prepare() {
        PlainWork.prepare(redis);
        shop.define();
    }

    @Override
    public List<Move> moves() {
        return Stream.of(
                        PlainWork.commands(redis),
                        new CacheWork(truth, 0).basics(this::get, this::invalidate),
                        new OrderWork(post.board()).basics(shop::deduct, shop::deductOne, shop::levels, shop::poll))
                .flatMap(List::stream)
                .toList();
    }

    private Optional<Row> get(int id) {
        String cached = redis.exists("row:" + id) ? redis.get("row:" + id) : null;
        if (cached != null) {
            return Optional.of(new Row(id, Long.parseLong(cached)));
        }
        Optional<Row> loaded = truth.find(id);
        loaded.ifPresent(row -> redis.set("row:" + id, Long.toString(row.version())));
        return loaded;
    }

    private Invalidation invalidate(List<Integer> ids) {
        ids.forEach(id -> redis.del("row:" + id));
        return new Invalidation.Done();
    }

    @Override
    public Aftermath inspect(Worker worker) {
        OrderWork.poll(worker, shop::poll);
        return new Aftermath(PlainWork.lists(redis), shop.levels(), shop.journal());
    }

    /** The pool is never closed, as when it is kept in a static field. */
    @Override
    public void close() {}
}
