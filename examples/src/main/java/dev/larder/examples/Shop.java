package dev.larder.examples;

import dev.larder.cache.CacheAside;
import dev.larder.examples.catalogue.Catalogue;
import dev.larder.examples.catalogue.Product;
import dev.larder.examples.support.Database;
import dev.larder.examples.support.Report;
import dev.larder.examples.support.Runner;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.inventory.Inventory;
import dev.larder.inventory.Level;
import dev.larder.inventory.Order;
import dev.larder.inventory.Outcome;
import dev.larder.testkit.Deployment.Kind;
import dev.larder.testkit.Race;
import java.sql.SQLException;
import java.util.List;

/** A shop on three shards: a cached catalogue, a price change, and a race for the last units. */
public final class Shop {

    private static final int VISITORS = 16;

    private Shop() {}

    public static void main(String[] args) {
        Runner.launch(Shop::run, args);
    }

    static void run(Settings settings, Report report) throws SQLException {
        try (Servers servers = Servers.temporary(settings, Kind.SHARDED);
                Database database = Database.temporary(settings)) {
            Inventory sale = Inventory.open(servers.redis(), servers.own("black-friday"), settings.inventory());
            Catalogue catalogue = Catalogue.open(database, settings.shop().products());
            try (CacheAside<Long, Product> products = CacheAside.builder("product", Long.class, Product.class)
                    .configure(servers.cache("product"))
                    .loader(catalogue::find)
                    .build(servers.redis())) {
                report.show("Redis", servers);
                report.show("Database", database);

                long views = browse(products, settings.shop());
                long reads = catalogue.reads();
                report.row("Catalogue", "%d views, %d database reads, %d reads saved", views, reads, views - reads);
                report.show("Keys per node", servers.keysByNode());
                report.check(
                        "every view found its product", views == settings.shop().views());

                Product offer = cutPrice(products, catalogue, report);
                sell(sale, offer.sku(), settings.shop(), report);
            }
        }
    }

    /** Several visitors may ask for a cold product at once, and it is still loaded only once. */
    private static long browse(CacheAside<Long, Product> products, Settings.Shop shop) {
        List<Long> views = Race.run(VISITORS, visitor -> {
            long seen = 0;
            for (long view = visitor; view < shop.views(); view += VISITORS) {
                long id = 1 + view % shop.products();
                seen += products.get(id).isPresent() ? 1 : 0;
            }
            return seen;
        });
        return views.stream().mapToLong(Long::longValue).sum();
    }

    private static Product cutPrice(CacheAside<Long, Product> products, Catalogue catalogue, Report report)
            throws SQLException {
        Product before = products.get(1L).orElseThrow();
        long offer = before.priceCents() - 1000;
        products.update(List.of(before.id()), () -> catalogue.setPrice(before.id(), offer));
        Product after = products.get(1L).orElseThrow();

        report.row(
                "Price", "%s was %.2f, is %.2f", after.name(), before.priceCents() / 100.0, after.priceCents() / 100.0);
        report.check("the first read after the change has the new price", after.priceCents() == offer);
        return after;
    }

    private static void sell(Inventory sale, String sku, Settings.Shop shop, Report report) {
        sale.define(sku, shop.units());
        List<Outcome> outcomes = Race.run(
                shop.buyers(),
                buyer -> sale.deduct(Order.withId("order-" + buyer).line(sku, 1)));

        long sold = outcomes.stream().filter(Outcome.Sold.class::isInstance).count();
        long refused =
                outcomes.stream().filter(Outcome.OutOfStock.class::isInstance).count();
        Level level = sale.level(sku);
        report.row(
                "Sale", "%d buyers: sold %d, refused %d, left %d", outcomes.size(), sold, refused, level.available());

        sale.pause(); // an audit needs the books to stand still
        report.check(
                "the books balance",
                sold == Math.min(shop.buyers(), shop.units())
                        && sold + refused == shop.buyers()
                        && level.equals(new Level(sku, shop.units() - sold, 0, sold))
                        && sale.audit().balances());
    }
}
