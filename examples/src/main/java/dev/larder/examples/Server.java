package dev.larder.examples;

import dev.larder.cache.CacheAside;
import dev.larder.cache.CacheMetrics;
import dev.larder.core.RedisMetrics;
import dev.larder.examples.carousel.Carousel;
import dev.larder.examples.catalogue.Catalogue;
import dev.larder.examples.catalogue.Product;
import dev.larder.examples.service.Bookkeeper;
import dev.larder.examples.service.Checkout;
import dev.larder.examples.service.JsonServer;
import dev.larder.examples.service.Ledger;
import dev.larder.examples.service.OperatorRoutes;
import dev.larder.examples.service.ShopRoutes;
import dev.larder.examples.support.Database;
import dev.larder.examples.support.Report;
import dev.larder.examples.support.Runner;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.InventoryMetrics;
import dev.larder.inventory.Item;
import dev.larder.testkit.Deployment.Kind;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** The shop as a JSON service on loopback. {@link Checkout} explains how a payment reaches the ledger. */
public final class Server {

    private static final String TOUR = """
            Try these, and stop with Ctrl-C:
              curl URL/products/1
              curl URL/banners -d '{"category": "home", "title": "Spring sale", "position": 1}'
              curl URL/categories/home/banners
              curl URL/orders -d '{"id": "o-1", "customer": "c-7", "lines": [{"sku": "sku-1", "quantity": 2}]}'
              curl -X POST URL/orders/o-1/payment
              curl URL/stock/sku-1
              curl URL/health
              curl URL/metrics""";

    private Server() {}

    public static void main(String[] args) {
        Runner.launch(Server::run, args);
    }

    /** Serves until the thread is interrupted. */
    static void run(Settings settings, Report report) throws IOException, SQLException {
        Settings.Server shop = settings.server();
        try (Database database = Database.lasting(settings, shop.schema());
                Servers servers = Servers.beside(database, settings, Kind.SHARDED)) {
            Catalogue catalogue = Catalogue.open(database, shop.products());
            List<Item> stock = catalogue.all().stream()
                    .map(product -> Item.of(product.sku(), shop.units()))
                    .toList();
            Ledger ledger = Ledger.open(database, stock);
            Inventory inventory = Inventory.open(servers.redis(), servers.own("shop"), settings.inventory());

            try (CacheAside<Long, Product> products = CacheAside.builder("product", Long.class, Product.class)
                            .configure(servers.cache("product"))
                            .loader(catalogue::find)
                            .build(servers.redis());
                    Carousel carousel = new Carousel(database, servers);
                    // A consumer that restarts under its old name gets its unacknowledged page at once.
                    Bookkeeper bookkeeper = Bookkeeper.start(
                            inventory, ledger, inventory.journal().consumer(Bookkeeper.GROUP, "server"));
                    JsonServer server = new JsonServer(shop.port())) {
                ShopRoutes.products(server, products, inventory);
                ShopRoutes.banners(server, carousel);
                ShopRoutes.orders(server, new Checkout(inventory, ledger, shop.hold()));
                OperatorRoutes.books(server, bookkeeper);
                OperatorRoutes.health(server, servers.redis(), database, inventory);
                OperatorRoutes.metrics(
                        server,
                        List.of(
                                new RedisMetrics(servers.redis()),
                                new CacheMetrics(products),
                                new CacheMetrics(carousel.cache()),
                                new InventoryMetrics(inventory)));
                String url = server.start();

                report.show("Redis", servers);
                report.show("Database", database);
                report.show("Listening", url);
                report.line("%s", TOUR.replace("URL", url));
                new CountDownLatch(1).await();
            } catch (InterruptedException stop) {
                report.line("Stopped.");
            }
        }
    }
}
