package dev.larder.benchmarks.rows;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import redis.clients.jedis.HostAndPort;

/** The ring of the real Jedis 3.10 jar, in a class loader of its own. It connects to each shard, so all are given one server. */
final class OldRing {

    private static final Path JAR = Path.of("benchmarks", "target", "old-jedis", "jedis-3.10.0.jar");
    private static final Class<?> SHARDED = load();

    /** A constant, so that the JIT compiler makes it a plain call. */
    private static final MethodHandle SHARD_OF = shardOf();

    private OldRing() {}

    static ToIntFunction<String> of(int shards, HostAndPort server) throws ReflectiveOperationException {
        Class<?> info = SHARDED.getClassLoader().loadClass("redis.clients.jedis.JedisShardInfo");
        List<Object> infos = new ArrayList<>();
        for (int i = 0; i < shards; i++) {
            infos.add(info.getConstructor(String.class, int.class, String.class)
                    .newInstance(server.getHost(), server.getPort(), "s" + i));
        }
        Object ring = SHARDED.getConstructor(List.class).newInstance(infos);
        return key -> {
            try {
                return System.identityHashCode((Object) SHARD_OF.invokeExact(ring, key));
            } catch (Throwable e) {
                throw new IllegalStateException(e);
            }
        };
    }

    private static Class<?> load() {
        try {
            URL logging = Logger.class.getProtectionDomain().getCodeSource().getLocation();
            return new URLClassLoader(new URL[] {JAR.toUri().toURL(), logging}, ClassLoader.getPlatformClassLoader())
                    .loadClass("redis.clients.jedis.util.Sharded");
        } catch (MalformedURLException | ClassNotFoundException e) {
            throw new LinkageError("Cannot load " + JAR, e);
        }
    }

    private static MethodHandle shardOf() {
        try {
            return MethodHandles.lookup()
                    .unreflect(SHARDED.getMethod("getShardInfo", String.class))
                    .asType(MethodType.methodType(Object.class, Object.class, String.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
