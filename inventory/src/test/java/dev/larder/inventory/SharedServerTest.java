package dev.larder.inventory;

import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** Gives each test an empty inventory on the shared server. */
@ExtendWith(RedisExtension.class)
abstract class SharedServerTest {

    @RegisterExtension
    final Shop shop = new Shop();

    RedisServer server;
    Jedis raw;
    Inventory sale;

    @BeforeEach
    void openSale(RedisServer shared) {
        server = shared;
        raw = shop.own(server.client());
        sale = shop.open(server.uri());
    }
}
