package dev.larder.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.testkit.RedisServer;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.pool2.ObjectPool;
import org.slf4j.Logger;

/** The real ShardedJedis, from a jar that the build copies, in a class loader that cannot see today's Jedis. */
final class OldShardedJedis implements AutoCloseable {

    private final URLClassLoader loader;
    private final AutoCloseable client;

    OldShardedJedis(String version, List<Shard> shards, List<RedisServer> servers, String hash, Pattern keyTags)
            throws IOException, ReflectiveOperationException {
        Path jar = Path.of("target", "old-jedis", "jedis-" + version + ".jar");
        assertThat(jar).exists();
        loader = new URLClassLoader(
                new URL[] {jar.toUri().toURL(), jarOf(ObjectPool.class), jarOf(Logger.class)},
                ClassLoader.getPlatformClassLoader());
        List<Object> infos = new ArrayList<>();
        for (int i = 0; i < shards.size(); i++) {
            infos.add(loader.loadClass("redis.clients.jedis.JedisShardInfo")
                    .getConstructor(String.class, String.class, int.class, int.class, int.class)
                    .newInstance(
                            servers.get(i).address().getHost(),
                            shards.get(i).name(),
                            servers.get(i).port(),
                            10_000,
                            shards.get(i).weight()));
        }
        Class<?> hashing = loader.loadClass(
                version.startsWith("2") ? "redis.clients.util.Hashing" : "redis.clients.jedis.util.Hashing");
        Object algorithm =
                hashing.getField(hash.equals("md5") ? "MD5" : "MURMUR_HASH").get(null);
        client = (AutoCloseable) loader.loadClass("redis.clients.jedis.ShardedJedis")
                .getConstructor(List.class, hashing, Pattern.class)
                .newInstance(infos, algorithm, keyTags);
    }

    private static URL jarOf(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation();
    }

    /** Stores a key, which is a String or a byte[], as its own value. */
    void store(Object key) throws ReflectiveOperationException {
        client.getClass().getMethod("set", key.getClass(), key.getClass()).invoke(client, key, key);
    }

    @Override
    public void close() throws Exception {
        try (loader) {
            client.close();
        }
    }
}
