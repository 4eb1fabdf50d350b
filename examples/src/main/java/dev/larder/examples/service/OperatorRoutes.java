package dev.larder.examples.service;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.util.stream.Collectors.joining;

import dev.larder.core.NodeHealth;
import dev.larder.core.Redis;
import dev.larder.examples.service.JsonServer.Reply;
import dev.larder.examples.support.Database;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.SaleStatus;
import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;

/** The routes for whoever runs the shop. */
public final class OperatorRoutes {

    private static final String UP = "up";
    private static final String DOWN = "down";

    private OperatorRoutes() {}

    /** Adds {@code /health}, which is 200 only if an order could be placed and paid now. */
    public static void health(JsonServer server, Redis redis, Database database, Inventory inventory) {
        server.route("GET", "/health", request -> {
            Map<String, String> parts = new TreeMap<>();
            parts.put("redis", probe(() -> redis.health().stream().allMatch(NodeHealth::isUp) ? UP : DOWN));
            parts.put("database", probe(() -> database.transaction(sql -> sql.number("SELECT 1") == 1 ? UP : DOWN)));
            parts.put("selling", probe(() -> selling(inventory.status().state())));
            return new Reply(parts.values().stream().allMatch(UP::equals) ? HTTP_OK : HTTP_UNAVAILABLE, parts);
        });
    }

    /** Adds {@code /metrics}, which shows the binders' meters as one JSON object. */
    public static void metrics(JsonServer server, List<MeterBinder> binders) {
        MeterRegistry registry = new SimpleMeterRegistry();
        binders.forEach(binder -> binder.bindTo(registry));
        server.route("GET", "/metrics", request -> {
            Map<String, Double> values = new TreeMap<>();
            for (Meter meter : registry.getMeters()) {
                meter.measure().forEach(measured -> values.put(name(meter, measured), measured.getValue()));
            }
            return Reply.ok(values);
        });
    }

    /** Adds {@code /reconcile}, which ends a halt, and {@code /journal}, which says how far the ledger is behind. */
    public static void books(JsonServer server, Bookkeeper bookkeeper) {
        server.route("POST", "/reconcile", request -> Reply.ok(bookkeeper.reconcile()));
        server.route("GET", "/journal", request -> Reply.ok(Map.of("lag", bookkeeper.lag())));
    }

    private static String selling(SaleStatus.State state) {
        return state == SaleStatus.State.ON_SALE ? UP : state.name();
    }

    private static String probe(Callable<String> part) {
        try {
            return part.call();
        } catch (Exception e) {
            return DOWN;
        }
    }

    private static String name(Meter meter, Measurement measured) {
        String tags = meter.getId().getTags().stream()
                .map(tag -> tag.getKey() + "=" + tag.getValue())
                .collect(joining(",", "{", "}"));
        return meter.getId().getName() + "." + measured.getStatistic().getTagValueRepresentation() + tags;
    }
}
