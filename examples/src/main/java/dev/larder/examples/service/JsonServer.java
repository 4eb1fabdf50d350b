package dev.larder.examples.service;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.larder.cache.CacheException;
import dev.larder.inventory.InventoryHaltedException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.exceptions.JedisException;
import tools.jackson.databind.json.JsonMapper;

/** The JDK's HTTP server on loopback, with routes, JSON replies, and a status for each kind of failure. */
public final class JsonServer implements AutoCloseable {

    record Reply(int status, Object body) {
        static Reply ok(Object body) {
            return new Reply(HTTP_OK, body);
        }

        static Reply error(int status, String reason) {
            return new Reply(status, Map.of("error", reason));
        }
    }

    interface Handler {
        Reply handle(Request request) throws IOException, SQLException;
    }

    private record Route(String method, Pattern path, Handler handler) {}

    private static final Logger LOG = LoggerFactory.getLogger(JsonServer.class);
    private static final String LOOPBACK = "127.0.0.1";
    private static final int THREADS = 32;
    private static final int BACKLOG = 1024;

    private final List<Route> routes = new ArrayList<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    private final HttpServer server;

    /** Takes the port, where requests wait until {@link #start}. */
    @SuppressWarnings("AddressSelection") // A literal has only one address.
    public JsonServer(int port) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true"); // or each reply's body waits for an ACK
        System.setProperty("sun.net.httpserver.maxReqTime", "30"); // or a stalled upload keeps its thread
        try {
            server = HttpServer.create(new InetSocketAddress(LOOPBACK, port), BACKLOG);
        } catch (BindException e) {
            throw new IOException(
                    "Cannot listen on port " + port + " (" + e.getMessage() + "); set larder.examples.server.port", e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::serve);
    }

    /** Adds a route before the start. Its path may have one placeholder in braces. */
    void route(String method, String path, Handler handler) {
        routes.add(new Route(method, Pattern.compile(path.replaceFirst("\\{\\w+}", "([^/]+)")), handler));
    }

    /** Starts to answer, and returns the URL. */
    public String start() {
        server.start();
        return "http://" + LOOPBACK + ":" + server.getAddress().getPort();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Reply reply = answer(exchange);
            byte[] body = JsonMapper.shared().writeValueAsBytes(reply.body());
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(reply.status(), -1);
            } else {
                exchange.sendResponseHeaders(reply.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Reply answer(HttpExchange exchange) throws IOException {
        try {
            return dispatch(exchange);
        } catch (Refusal e) {
            return Reply.error(e.status(), String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException e) {
            return Reply.error(HTTP_BAD_REQUEST, String.valueOf(e.getMessage()));
        } catch (InventoryHaltedException e) {
            return Reply.error(HTTP_UNAVAILABLE, "Selling is halted until POST /reconcile has finished");
        } catch (JedisException | CacheException | SQLException e) {
            LOG.warn("{} failed: {}", exchange.getRequestURI(), e.toString());
            return Reply.error(HTTP_UNAVAILABLE, "Redis or the database failed; the request may have taken effect");
        } catch (RuntimeException e) {
            LOG.error("{} failed", exchange.getRequestURI(), e);
            return Reply.error(HTTP_INTERNAL_ERROR, "The server failed; see its log");
        }
    }

    private Reply dispatch(HttpExchange exchange) throws IOException, SQLException {
        String path = exchange.getRequestURI().getRawPath();
        List<String> allowed = new ArrayList<>();
        for (Route route : routes) {
            Matcher match = route.path().matcher(path);
            if (match.matches()) {
                if (route.method().equals(exchange.getRequestMethod())) {
                    return route.handler().handle(new Request(exchange, match));
                }
                allowed.add(route.method());
            }
        }
        if (allowed.isEmpty()) {
            return Reply.error(HTTP_NOT_FOUND, "There is nothing at " + path);
        }
        exchange.getResponseHeaders().set("Allow", String.join(", ", allowed));
        return Reply.error(HTTP_BAD_METHOD, path + " takes " + String.join(" or ", allowed));
    }

    /** Cuts the connections. A client whose reply is lost sends its request again, as after a crash. */
    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
