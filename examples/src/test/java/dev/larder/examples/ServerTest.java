package dev.larder.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.examples.ServedShop.Answer;
import dev.larder.testkit.Race;
import dev.larder.testkit.RedisExtension;
import dev.larder.testkit.RedisServer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The service's routes. */
@ExtendWith(RedisExtension.class)
class ServerTest {

    private static final String ODD = "50%_ \"x\\\" '); -- {a}+/?&\n\u00e9\u4e66\ud83d\uded2";

    /** Method, path, body, status and reason, with apostrophes for the body's quotes. */
    private static final String BAD_REQUESTS = """
            GET    | /nothing           |  | 404 | nothing at /nothing
            DELETE | /products/1        |  | 405 | takes GET
            GET    | /products/one      |  | 400 | id must be a whole number
            GET    | /products/99       |  | 404 | no such product
            GET    | /stock/none        |  | 404 | no such SKU
            GET    | /banners?page=0    |  | 400 | page must be
            GET    | /banners?size=101  |  | 400 | size from 1 to 100
            GET    | /banners?title=%00 |  | 400 | NUL
            DELETE | /banners           |  | 400 | Name the banners
            POST   | /orders/x/payment  |  | 404 | no order x
            PUT    | /banners/9 | {'category':'a','title':'b','position':1}       | 404 | no such banner
            POST   | /banners   | {'category':'a','title':'\\ud83d','position':1} | 400 | surrogate
            POST   | /banners   | {'category':'','title':'b','position':1}        | 400 | category must have
            POST   | /orders |                                      | 400 | Expected a JSON object
            POST   | /orders | {'id':                               | 400 | not JSON
            POST   | /orders | {} {}                                | 400 | not JSON
            POST   | /orders | {'id':'a','id':'b'}                  | 400 | Duplicate
            POST   | /orders | {'id':7}                             | 400 | id must be a string
            POST   | /orders | {'ids':'a'}                          | 400 | ids is not one of the fields
            POST   | /orders | {'id':'a','customer':'c','lines':[]} | 400 | lines must be an array
            POST   | /orders | {'id':'a','customer':'c','lines':[{'sku':'sku-1','quantity':1.5}]} | 400 | whole number
            POST   | /orders | {'id':'a','customer':'c','lines':[{'sku':'sku-1','quantity':-1}]}  | 400 | quantity
            POST   | /orders | {'id':'a','customer':'c','lines':[{'sku':'none','quantity':1}]}    | 404 | no SKU none
            POST   | /orders | {'id':'a','customer':'c','lines':[{'sku':'sku-1','quantity':11}]}  | 409 | 10 left
            """;

    @TempDir
    Path folder;

    private final RedisServer redis = RedisExtension.server();

    @Test
    void servesWithNoServersNamed() throws Exception {
        Path config = Files.writeString(folder.resolve("port.conf"), "larder.examples.server.port = 0");
        try (ServedShop shop = new ServedShop(config)) {
            assertThat(shop.get("/products/2").text("name")).isEqualTo("Console 2");
            assertThat(shop.get("/products/2").text("sku")).isEqualTo("sku-2");
            shop.order("o-1", 2);
            assertThat(shop.order("o-1", 3).status()).isEqualTo(409);
            assertThat(shop.pay("o-1").status()).isEqualTo(200);

            assertThat(shop.get("/stock/sku-1").text("available")).isEqualTo("8");
            assertThat(shop.get("/health").status()).isEqualTo(200);
            JsonNode metrics = shop.get("/metrics").body();
            assertThat(metrics.path("cache.gets.count{cache=product,result=hit}")
                            .asInt())
                    .isEqualTo(1);
            assertThat(metrics.path("larder.inventory.orders.count{inventory=shop,outcome=sold}")
                            .asInt())
                    .isEqualTo(1);
        }
    }

    @Test
    void takenPortIsNamed() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Path config = ServedShop.config(folder, Engine.H2, redis);
            Files.writeString(config, Files.readString(config).replace("port = 0", "port = " + taken.getLocalPort()));
            assertThat(Run.of(Server::run, config).err()).contains("set larder.examples.server.port");
        }
    }

    @Test
    void badRequestsGetA4xxWithAReasonAndTakeNothing() throws Exception {
        try (ServedShop shop = new ServedShop(ServedShop.config(folder, Engine.H2, redis))) {
            for (String row : BAD_REQUESTS.lines().toList()) {
                String[] cells = row.split(" *\\| *", -1);
                Answer answer = shop.send(cells[0], cells[1], cells[2].replace('\'', '"'));
                assertThat(answer.text("error")).as(row).contains(cells[4]);
                assertThat(answer.status()).as(row).hasToString(cells[3]);
            }
            assertThat(shop.send("POST", "/orders", " ".repeat(70_000)).status())
                    .isEqualTo(413);
            assertThat(shop.inventory().level("sku-1").available()).isEqualTo(10);
        }
    }

    @OnBothDatabases
    void usersTextStaysText(Engine engine) throws Exception {
        String encoded = URLEncoder.encode(ODD, UTF_8).replace("+", "%20");
        try (ServedShop shop = new ServedShop(ServedShop.config(folder, engine, redis))) {
            shop.sendJson("POST", "/banners", banner(ODD, ODD));
            shop.sendJson("POST", "/banners", banner("home", "500 off"));
            assertThat(titles(shop.get("/categories/" + encoded + "/banners").body()))
                    .containsExactly(ODD);
            assertThat(titles(shop.get("/banners?title=50%25").body().path("banners")))
                    .containsExactly(ODD);
            assertThat(titles(shop.get("/banners?page=2&size=1").body().path("banners")))
                    .containsExactly("500 off");

            shop.order(ODD, 1);
            assertThat(shop.pay(encoded).text("id")).isEqualTo(ODD);
            shop.awaitJournal();
            List<String> ids =
                    shop.database().transaction(sql -> sql.list("SELECT id FROM orders", row -> row.getString(1)));
            assertThat(ids).containsExactly(ODD);
        }
    }

    @OnBothDatabases
    void bannerMovedByRacingEditorsEndsInOneCachedList(Engine engine) throws Exception {
        try (ServedShop shop = new ServedShop(ServedShop.config(folder, engine, redis))) {
            String id = shop.sendJson("POST", "/banners", banner("c0", "Sale")).text("id");
            List<Integer> statuses = Race.run(8, editor -> {
                int status = shop.sendJson("PUT", "/banners/" + id, banner("c" + editor, "Sale"))
                        .status();
                titlesOfAllCategories(shop);
                return status;
            });
            assertThat(statuses).containsOnly(200);
            assertThat(titlesOfAllCategories(shop)).containsExactly("Sale");

            assertThat(shop.send("DELETE", "/banners?id=99&id=" + id, "").text("deleted"))
                    .isEqualTo("1");
            assertThat(titlesOfAllCategories(shop)).isEmpty();
        }
    }

    @Test
    void withoutRedisProductsAreServedAndOrdersAreNot() throws Exception {
        try (RedisServer doomed = RedisServer.start();
                ServedShop shop = new ServedShop(ServedShop.config(folder, Engine.H2, doomed))) {
            doomed.kill();
            assertThat(shop.get("/products/1").text("name")).isEqualTo("Phone 1");
            assertThat(shop.get("/health").text("redis")).isEqualTo("down");
            assertThat(shop.order("o-1", 1).status()).isEqualTo(503);
        }
    }

    private static Map<String, ?> banner(String category, String title) {
        return Map.of("category", category, "title", title, "position", 1);
    }

    private static List<String> titlesOfAllCategories(ServedShop shop) throws Exception {
        List<String> titles = new ArrayList<>();
        for (int category = 0; category < 8; category++) {
            titles.addAll(
                    titles(shop.get("/categories/c" + category + "/banners").body()));
        }
        return titles;
    }

    private static List<String> titles(JsonNode banners) {
        return banners.valueStream()
                .map(banner -> banner.path("title").asString())
                .toList();
    }
}
