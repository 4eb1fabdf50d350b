package dev.larder.core.internal.routing;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Builder;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisDataException;

/** A {@link Response} that can end in any failure, where Jedis's knows only the server's errors. */
final class Deferred<T extends @Nullable Object> extends Response<T> {

    private final Function<@Nullable Object, T> decoder;
    private @Nullable Object reply;
    private @Nullable RuntimeException failure;
    private boolean arrived;
    private boolean decoded;

    Deferred(Builder<T> builder) {
        this(builder, reply -> reply == null ? null : builder.build(reply));
    }

    private Deferred(@Nullable Builder<T> builder, Function<@Nullable Object, T> decoder) {
        super(builder);
        this.decoder = decoder;
    }

    static <T extends @Nullable Object> Deferred<T> of(Function<@Nullable Object, T> decoder) {
        return new Deferred<>(null, decoder);
    }

    @Override
    public void set(@Nullable Object data) {
        reply = data;
        arrived = true;
        if (data instanceof JedisDataException error) {
            failure = error;
        }
    }

    void fail(RuntimeException cause) {
        failure = cause;
    }

    @Override
    public T get() {
        if (failure != null) {
            throw failure;
        }
        if (!arrived) {
            throw new IllegalStateException("This response is not ready until its pipeline or transaction has run");
        }
        if (!decoded) {
            response = decoder.apply(reply);
            decoded = true;
            reply = null;
        }
        return response;
    }

    @Override
    public String toString() {
        return "Response[" + (failure != null ? "failed" : arrived ? "ready" : "pending") + "]";
    }
}
