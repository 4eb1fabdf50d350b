package dev.larder.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.larder.core.ConfigFiles;
import dev.larder.examples.support.Database;
import dev.larder.examples.support.Runner;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.inventory.Inventory;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.RedisServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The server example on a thread of this JVM, with a client, and a view of its ledger and inventory. */
final class ServedShop implements AutoCloseable {

    record Answer(int status, JsonNode body) {
        String text(String field) {
            return body.path(field).asString();
        }
    }

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    private final StringWriter output = new StringWriter();
    private final FutureTask<Integer> exit;
    private final Thread thread;
    private final String url;
    private final Database database;
    private final Servers servers;

    ServedShop(Path config) throws SQLException {
        PrintWriter out = new PrintWriter(output);
        exit = new FutureTask<>(() -> Runner.run(Server::run, out, out, "--config", config.toString()));
        thread = new Thread(exit, "shop");
        thread.start();
        eventually(() -> exit.isDone() || output.toString().contains("Ctrl-C"));
        Matcher listening = Pattern.compile("http://\\S+").matcher(output.toString());
        assertThat(listening.find()).as("%s", output).isTrue();
        url = listening.group();

        Settings settings = Settings.from(ConfigFiles.load(config));
        database = Database.lasting(settings, settings.server().schema());
        servers = Servers.beside(database, settings, Kind.STANDALONE);
    }

    /** Writes the settings of a new shop with 10 units each of sku-1 to sku-3. */
    static Path config(Path folder, Engine engine, RedisServer redis) throws IOException {
        return Files.writeString(folder.resolve("shop.conf"), """
                larder.redis { nodes = "%s", timeout = 20s }
                larder.examples.database.url = "%s"
                larder.examples.server { port = 0, schema = shop_%d, products = 3, units = 10 }
                """.formatted(
                        redis.address(), engine.url(folder), SCHEMAS.incrementAndGet()));
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(45))
                .pollInterval(Duration.ofMillis(10))
                .until(condition);
    }

    Answer send(String method, String path, String body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = HTTP.send(request, BodyHandlers.ofString());
        return new Answer(response.statusCode(), JsonMapper.shared().readTree(response.body()));
    }

    Answer sendJson(String method, String path, Object body) throws IOException, InterruptedException {
        return send(method, path, JsonMapper.shared().writeValueAsString(body));
    }

    Answer get(String path) throws IOException, InterruptedException {
        return send("GET", path, "");
    }

    Answer post(String path) throws IOException, InterruptedException {
        return send("POST", path, "");
    }

    /** Orders units of sku-1. */
    Answer order(String id, int quantity) throws IOException, InterruptedException {
        List<?> lines = List.of(Map.of("sku", "sku-1", "quantity", quantity));
        return sendJson("POST", "/orders", Map.of("id", id, "customer", "c-7", "lines", lines));
    }

    Answer pay(String id) throws IOException, InterruptedException {
        return post("/orders/" + id + "/payment");
    }

    void awaitJournal() {
        eventually(() -> get("/journal").body().path("lag").asLong(-1) == 0);
    }

    Database database() {
        return database;
    }

    long number(String query) throws SQLException {
        return database.transaction(sql -> sql.number(query));
    }

    long soldInLedger() throws SQLException {
        return number("SELECT sold FROM stock WHERE sku = 'sku-1'");
    }

    /** Returns the inventory as another process sees it. */
    Inventory inventory() {
        return Inventory.open(servers.redis(), servers.own("shop"));
    }

    @Override
    public void close() throws SQLException {
        try (database;
                servers) {
            thread.interrupt();
            assertThat(exit)
                    .as("%s", output)
                    .succeedsWithin(Duration.ofSeconds(45))
                    .isEqualTo(0);
        }
    }
}
