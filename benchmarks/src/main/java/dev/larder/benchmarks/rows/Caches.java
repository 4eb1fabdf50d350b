package dev.larder.benchmarks.rows;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.MultiLevelCacheBuilder;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.external.ExternalCacheBuilder;
import com.alicp.jetcache.redis.RedisCacheBuilder;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Kryo5ValueDecoder;
import com.alicp.jetcache.support.Kryo5ValueEncoder;
import dev.larder.benchmarks.harness.Stage;
import dev.larder.benchmarks.harness.Venue;
import dev.larder.cache.CacheAside;
import dev.larder.cache.CacheBuilder;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.redisson.api.RBucket;
import org.redisson.api.RLocalCachedMap;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.LocalCachedMapOptions;
import org.springframework.data.redis.cache.BatchStrategies;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import redis.clients.jedis.HostAndPort;

/** Each library's cache of products, with a ten-minute TTL and the same instant loader. */
record Caches(Stage stage, Product template) {

    static final int NEAR_ENTRIES = 20_000;

    private static final Duration TTL = Duration.ofMinutes(10);

    Product load(Long id) {
        return template.withId(id);
    }

    CacheBuilder<Long, Product> larder() {
        return CacheAside.builder("product", Long.class, Product.class)
                .ttl(TTL)
                .loader(id -> Optional.of(load(id)))
                .bulkLoader(ids -> ids.stream().collect(Collectors.toMap(Function.identity(), this::load)));
    }

    CacheAside<Long, Product> build(CacheBuilder<Long, Product> builder) {
        return stage.closeLater(builder.build(stage.larder()));
    }

    Cache<Long, Product> jetCacheOnJedis() {
        return jetCache(RedisCacheBuilder.createRedisCacheBuilder().jedis(stage.jedis()));
    }

    Cache<Long, Product> jetCacheOnLettuce() {
        return jetCache(RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
                .redisClient(stage.venue() == Venue.CLUSTER ? stage.lettuceCluster() : stage.lettuceClient(address())));
    }

    Cache<Long, Product> twoLevelJetCache() {
        Cache<Long, Product> local = CaffeineCacheBuilder.createCaffeineCacheBuilder()
                .limit(NEAR_ENTRIES)
                .expireAfterWrite(TTL.toMillis(), TimeUnit.MILLISECONDS)
                .buildCache();
        return MultiLevelCacheBuilder.createMultiLevelCacheBuilder()
                .addCache(local, jetCacheOnJedis())
                .expireAfterWrite(TTL.toMillis(), TimeUnit.MILLISECONDS)
                .buildCache();
    }

    /** Its writes wait for their replies, as the others' do, so that a backlog cannot pass for speed. */
    org.springframework.cache.Cache spring() {
        LettuceConnectionFactory connections =
                new LettuceConnectionFactory(address().getHost(), address().getPort());
        connections.start();
        stage.closeLater(connections::destroy);
        RedisCacheWriter writer = RedisCacheWriter.create(
                connections, options -> options.immediateWrites().batchStrategy(BatchStrategies.scan(1000)));
        RedisCacheConfiguration config = RedisCacheConfiguration.defaultCacheConfig()
                .entryTtl(TTL)
                .serializeValuesWith(SerializationPair.fromSerializer(new JacksonJsonRedisSerializer<>(Product.class)));
        return Objects.requireNonNull(
                RedisCacheManager.builder(writer).cacheDefaults(config).build().getCache("product"));
    }

    Function<Long, Product> redissonBuckets() {
        RedissonClient redisson = stage.redisson();
        return id -> {
            RBucket<Product> bucket = redisson.getBucket("product:" + id);
            Product product = bucket.get();
            if (product == null) {
                product = load(id);
                bucket.set(product, TTL);
            }
            return product;
        };
    }

    Function<Long, Product> redissonLocalMap() {
        RLocalCachedMap<Long, Product> map = stage.redisson()
                .getLocalCachedMap(LocalCachedMapOptions.<Long, Product>name("product")
                        .useObjectAsCacheKey(true)
                        .cacheSize(NEAR_ENTRIES)
                        .timeToLive(TTL));
        return id -> {
            Product product = map.get(id);
            if (product == null) {
                product = load(id);
                map.fastPut(id, product);
            }
            return product;
        };
    }

    private HostAndPort address() {
        return stage.addresses().get(0);
    }

    static Cache<Long, Product> jetCache(ExternalCacheBuilder<?> builder) {
        return builder.keyPrefix("product:")
                .keyConvertor(String::valueOf)
                .valueEncoder(Kryo5ValueEncoder.INSTANCE)
                .valueDecoder(Kryo5ValueDecoder.INSTANCE)
                .expireAfterWrite(TTL.toMillis(), TimeUnit.MILLISECONDS)
                .buildCache();
    }
}
