package dev.larder.examples;

import dev.larder.cache.CacheAside;
import dev.larder.core.Redis;
import dev.larder.examples.support.Report;
import dev.larder.examples.support.Runner;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Settings;
import dev.larder.testkit.Deployment.Kind;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Records cached as Redis hashes, one field for each property, then cleared by their key prefix. */
public final class Items {

    record Item(long id, String title, BigDecimal price, int stock) {}

    record Scores(long id, String name, int maths, int physics, LocalDate examined) {}

    /** These two stand for a database. */
    private static final Map<Long, Item> ITEMS = Map.of(
            1L, new Item(1, "Kettle", new BigDecimal("24.90"), 12),
            2L, new Item(2, "Lamp", new BigDecimal("9.50"), 3));

    private static final Map<Long, Scores> SCORES =
            Map.of(7L, new Scores(7, "Student 7", 91, 78, LocalDate.of(2026, 6, 12)));

    private Items() {}

    public static void main(String[] args) {
        Runner.launch(Items::run, args);
    }

    static void run(Settings settings, Report report) {
        try (Servers servers = Servers.temporary(settings, Kind.STANDALONE);
                CacheAside<Long, Item> items = CacheAside.builder("item", Long.class, Item.class)
                        .configure(servers.cache("item")) // key-prefix = item_
                        .hashLayout()
                        .loader(id -> Optional.ofNullable(ITEMS.get(id)))
                        .build(servers.redis());
                CacheAside<Long, Scores> students = CacheAside.builder("student", Long.class, Scores.class)
                        .configure(servers.cache("student"))
                        .hashLayout()
                        .loader(id -> Optional.ofNullable(SCORES.get(id)))
                        .build(servers.redis())) {
            report.show("Redis", servers);
            items.getAll(List.of(1L, 2L));
            students.get(7L);
            Redis redis = servers.redis();
            for (String key : servers.keys()) {
                report.row("Hash", "%s %s", key, new TreeMap<>(redis.hgetAll(key)));
            }
            report.show("", "(@entry is the cache's own field; the others are the record's)");

            Optional<Item> item = items.getIfPresent(1L); // never calls the loader
            Optional<Scores> scores = students.getIfPresent(7L);
            item.ifPresent(found -> report.show("Typed", found));
            scores.ifPresent(found -> report.show("Typed", found));
            report.check(
                    "the records come back equal",
                    item.equals(Optional.ofNullable(ITEMS.get(1L)))
                            && scores.equals(Optional.ofNullable(SCORES.get(7L))));

            items.clear();
            List<String> others = servers.keys();
            report.row("Cleared", "the items, leaving %s", others);
            students.clear();
            report.row("Cleared", "the students, leaving %s", servers.keys());
            report.check(
                    "each cache cleared its own keys",
                    others.size() == 1 && servers.keys().isEmpty());
        }
    }
}
