package dev.larder.inventory;

import static dev.larder.inventory.Shop.key;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.XAddParams;

/** Stands in for the passing of time, by moving the stored times of the test inventory. */
final class Ageing {

    private static final byte[] HEAD = {};
    private static final int EPOCH_AT = 21;
    private static final int NEXT_EXPIRY_AT = 77;
    private static final int NEXT_PRUNE_AT = 85;
    private static final int RECORD_UNTIL_AT = 9;
    private static final int ENTRY_UNTIL_AT = 24;

    private Ageing() {}

    /** Makes every hold overdue. They are then released in the order of their ids. */
    static void expireHolds(Jedis raw) {
        byte[] records = key("records").getBytes(UTF_8);
        byte[] holds = key("holds").getBytes(UTF_8);
        for (byte[] id : raw.zrange(holds, 0, -1)) {
            raw.hset(records, id, withPastAt(raw.hget(records, id), RECORD_UNTIL_AT));
            raw.zadd(holds, 1, id);
        }
        backdateHead(raw, NEXT_EXPIRY_AT);
    }

    /** Lets pruning pass the journal's first entry, which was written with a long retention to hold it back. */
    static void dropFirstEntry(Jedis raw) {
        raw.xdel(key("journal"), raw.xrange(key("journal"), "-", "+", 1).get(0).getID());
        backdateHead(raw, NEXT_PRUNE_AT);
    }

    /** Makes the journal's only entry due for pruning. */
    static void outliveFirstEntry(Jedis raw) {
        byte[] journal = key("journal").getBytes(UTF_8);
        List<?> entry = (List<?>)
                raw.xrange(journal, new byte[] {'-'}, new byte[] {'+'}).get(0);
        List<?> fields = (List<?>) entry.get(1);
        byte[] aged = withPastAt((byte[]) fields.get(1), ENTRY_UNTIL_AT);
        raw.xadd(journal, XAddParams.xAddParams().maxLen(1), Map.of((byte[]) fields.get(0), aged));
        backdateHead(raw, NEXT_PRUNE_AT);
    }

    /** Makes the current epoch one that began on a server whose clock is a day ahead. Nobody may have seen it yet. */
    static void postdateEpoch(Jedis raw) {
        byte[] stock = key("stock").getBytes(UTF_8);
        byte[] head = raw.hget(stock, HEAD);
        ByteBuffer numbers = ByteBuffer.wrap(head);
        numbers.putDouble(EPOCH_AT, numbers.getDouble(EPOCH_AT) + TimeUnit.DAYS.toMicros(1));
        raw.hset(stock, HEAD, head);
    }

    private static void backdateHead(Jedis raw, int offset) {
        byte[] stock = key("stock").getBytes(UTF_8);
        raw.hset(stock, HEAD, withPastAt(raw.hget(stock, HEAD), offset));
    }

    private static byte[] withPastAt(byte[] value, int offset) {
        ByteBuffer.wrap(value).putDouble(offset, 1);
        return value;
    }
}
