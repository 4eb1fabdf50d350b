package dev.larder.sharding.internal.placement;

import com.typesafe.config.ConfigUtil;
import dev.larder.sharding.Shard;
import dev.larder.sharding.ShardingStrategy;
import java.lang.reflect.InvocationTargetException;
import java.util.List;

/** A user's own strategy, under the rules that hold for all. */
public final class UserPlacement extends Placement {

    private final ShardingStrategy strategy;
    private final int size;

    /**
     * Makes an instance of the named class.
     *
     * @throws IllegalArgumentException if that fails
     */
    public UserPlacement(String className, List<Shard> shards) {
        super(shards);
        this.strategy = instantiate(className, List.copyOf(shards));
        this.size = shards.size();
    }

    private static ShardingStrategy instantiate(String className, List<Shard> shards) {
        try {
            return Class.forName(className, false, Thread.currentThread().getContextClassLoader())
                    .asSubclass(ShardingStrategy.class)
                    .getConstructor(List.class)
                    .newInstance(shards);
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException("the class " + className + " is not on the class path", e);
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException("the constructor of " + className + " threw " + e.getCause(), e);
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new IllegalArgumentException(
                    className + " must be a public ShardingStrategy with a public constructor that takes a List<Shard>",
                    e);
        }
    }

    @Override
    int place(byte[] key) {
        int shard = strategy.shardOf(key);
        if (shard < 0 || shard >= size) {
            throw new IllegalArgumentException(strategy.getClass().getName() + " chose shard " + shard
                    + " for a key, but the shards are numbered 0 to " + (size - 1));
        }
        return shard;
    }

    @Override
    boolean dependsOnOrder() {
        return true;
    }

    @Override
    public String id() {
        return "custom " + ConfigUtil.quoteString(strategy.id());
    }
}
