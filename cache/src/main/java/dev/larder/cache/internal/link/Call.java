package dev.larder.cache.internal.link;

import dev.larder.cache.internal.entry.Key;
import dev.larder.cache.internal.entry.Keyed;
import dev.larder.core.spi.Reply;
import dev.larder.core.spi.Request;
import java.util.List;
import java.util.function.Consumer;

/** A request about keys that lie together with {@code key}, and what to do with its reply. */
public record Call(Key key, int weight, Request request, Consumer<Reply> onReply) implements Keyed {

    public static Call of(List<? extends Keyed> batch, Request request, Consumer<Reply> onReply) {
        int weight = 0;
        for (Keyed item : batch) {
            weight += item.weight();
        }
        return new Call(batch.get(0).key(), weight, request, onReply);
    }

    Call then(Consumer<Reply> next) {
        return new Call(key, weight, request, onReply.andThen(next));
    }
}
