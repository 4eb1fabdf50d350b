package dev.larder.examples;

import dev.larder.examples.carousel.Banner;
import dev.larder.examples.carousel.Carousel;
import dev.larder.examples.carousel.Draft;
import dev.larder.examples.support.Database;
import dev.larder.examples.support.Report;
import dev.larder.examples.support.Runner;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.testkit.Deployment.Kind;
import java.sql.SQLException;
import java.util.List;

/** An editor works on a home page's banners, and the cached lists keep up. {@link Carousel} has the cache and SQL. */
public final class Banners {

    private Banners() {}

    public static void main(String[] args) {
        Runner.launch(Banners::run, args);
    }

    static void run(Settings settings, Report report) throws SQLException {
        try (Servers servers = Servers.temporary(settings, Kind.SHARDED);
                Database database = Database.temporary(settings);
                Carousel carousel = new Carousel(database, servers)) {
            report.show("Redis", servers);
            report.show("Database", database);

            Banner spring = carousel.add(new Draft("home", "Spring sale", 1));
            Banner phones = carousel.add(new Draft("home", "New phones", 2));
            Banner kettles = carousel.add(new Draft("kitchen", "Kettle sale", 1));
            carousel.add(new Draft("garden", "Shed sale", 1));
            showLists("Added", carousel, report);
            showLists("Read again", carousel, report);
            report.show("Keys per node", servers.keysByNode());

            for (int number = 1; number <= 2; number++) {
                Carousel.Page page = carousel.search("SALE", number, 2);
                report.row(
                        "Search", "SALE has %d matches; page %d is %s", page.total(), number, titles(page.banners()));
            }

            Banner moved = carousel.update(spring.id(), new Draft("garden", "Spring seeds", 0))
                    .orElseThrow();
            showLists("Moved", carousel, report);
            report.check(
                    "moving a banner refreshes both categories",
                    carousel.list("home").equals(List.of(phones))
                            && carousel.list("garden").contains(moved));

            int deleted = carousel.delete(List.of(phones.id(), kettles.id()));
            showLists("Deleted " + deleted, carousel, report);
            report.check(
                    "deleting several refreshes each of their categories",
                    carousel.list("home").isEmpty() && carousel.list("kitchen").isEmpty());

            report.line("Each category has its own key, not a field in one shared hash: a key has its own TTL,");
            report.line("and keys spread over the shards, where one hash would send every read to one server.");
        }
    }

    private static void showLists(String step, Carousel carousel, Report report) {
        long loadsBefore = carousel.cache().stats().loads();
        report.row(
                step,
                "home %s, garden %s, kitchen %s; %d database reads",
                titles(carousel.list("home")),
                titles(carousel.list("garden")),
                titles(carousel.list("kitchen")),
                carousel.cache().stats().loads() - loadsBefore);
    }

    private static List<String> titles(List<Banner> banners) {
        return banners.stream().map(Banner::title).toList();
    }
}
