package dev.larder.examples.service;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_CREATED;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.larder.cache.CacheAside;
import dev.larder.examples.carousel.Carousel;
import dev.larder.examples.carousel.Draft;
import dev.larder.examples.catalogue.Product;
import dev.larder.examples.service.Checkout.State;
import dev.larder.examples.service.Checkout.Status;
import dev.larder.examples.service.JsonServer.Reply;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.Order;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The routes for customers and editors. */
public final class ShopRoutes {

    private ShopRoutes() {}

    /** Adds the routes that read products and their stock. */
    public static void products(JsonServer server, CacheAside<Long, Product> products, Inventory inventory) {
        server.route("GET", "/products/{id}", request -> found("product", products.get(request.id())));
        server.route("GET", "/stock/{sku}", request -> {
            String sku = request.segment("sku");
            return found(
                    "SKU", Optional.ofNullable(inventory.levels(List.of(sku)).get(sku)));
        });
    }

    /** Adds the routes that read and edit banners. */
    public static void banners(JsonServer server, Carousel carousel) {
        server.route(
                "GET", "/categories/{name}/banners", request -> Reply.ok(carousel.list(request.segment("category"))));
        server.route(
                "GET",
                "/banners",
                request -> Reply.ok(carousel.search(
                        request.parameter("title", ""), request.parameter("page", 1), request.parameter("size", 20))));
        server.route("POST", "/banners", request -> new Reply(HTTP_CREATED, carousel.add(draft(request))));
        server.route("PUT", "/banners/{id}", request -> found("banner", carousel.update(request.id(), draft(request))));
        server.route("DELETE", "/banners", request -> Reply.ok(Map.of("deleted", carousel.delete(ids(request)))));
    }

    /** Adds the routes that place, pay and cancel orders. */
    public static void orders(JsonServer server, Checkout checkout) {
        server.route("POST", "/orders", request -> expect(checkout.place(order(request)), State.HELD, State.PAID));
        server.route(
                "POST", "/orders/{id}/payment", request -> expect(checkout.pay(request.segment("id")), State.PAID));
        server.route(
                "POST",
                "/orders/{id}/cancel",
                request -> expect(checkout.cancel(request.segment("id")), State.CANCELLED, State.EXPIRED));
    }

    private static Reply found(String kind, Optional<?> value) {
        return value.map(Reply::ok).orElseGet(() -> Reply.error(HTTP_NOT_FOUND, "There is no such " + kind));
    }

    private static Reply expect(Status status, State... wanted) {
        if (List.of(wanted).contains(status.state())) {
            return Reply.ok(status);
        }
        String reason = "The order is " + status.state().name().toLowerCase(Locale.ROOT);
        return new Reply(HTTP_CONFLICT, Map.of("id", status.id(), "state", status.state(), "error", reason));
    }

    private static Draft draft(Request request) throws IOException {
        Fields body = request.body("category", "title", "position");
        return new Draft(body.text("category"), body.text("title"), body.number("position"));
    }

    private static List<Long> ids(Request request) {
        List<String> ids = request.parameters("id");
        if (ids.isEmpty()) {
            throw new IllegalArgumentException("Name the banners to delete, as in ?id=1&id=2");
        }
        return ids.stream().map(id -> Request.number("id", id)).toList();
    }

    private static Order order(Request request) throws IOException {
        Fields body = request.body("id", "customer", "lines");
        Order order = Order.withId(body.text("id")).customer(body.text("customer"));
        for (Fields line : body.objects("lines", "sku", "quantity")) {
            order = order.line(line.text("sku"), line.number("quantity"));
        }
        return order;
    }
}
