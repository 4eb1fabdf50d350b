package dev.larder.examples.carousel;

import dev.larder.cache.CacheAside;
import dev.larder.cache.Update;
import dev.larder.examples.support.Database;
import dev.larder.examples.support.Servers;
import dev.larder.examples.support.Sql;
import dev.larder.examples.support.Text;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.core.type.TypeReference;

/**
 * The banners table, and a cached list for each category. Thread-safe.
 *
 * <p>Each category has its own key, not a field in one shared hash: a key has its own TTL, and keys spread over shards.
 */
public final class Carousel implements AutoCloseable {

    /** The largest page of a search. */
    public static final int MAX_PAGE_SIZE = 100;

    /** One page of a search, and how many banners match in all. */
    public record Page(List<Banner> banners, long total) {}

    /** A transaction that names the categories that it changes, before it commits. */
    private interface Change<T> {
        T make(Sql sql, Update<String> categories) throws SQLException;
    }

    private final Database database;
    private final CacheAside<String, List<Banner>> lists;

    /** Creates the table unless it exists. */
    public Carousel(Database database, Servers servers) throws SQLException {
        database.transaction(sql -> sql.update("""
                CREATE TABLE IF NOT EXISTS banners (
                  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
                  category VARCHAR NOT NULL,
                  title VARCHAR NOT NULL,
                  sort_order BIGINT NOT NULL)"""));
        this.database = database;
        this.lists = CacheAside.builder("banners", String.class, new TypeReference<List<Banner>>() {})
                .configure(servers.cache("banners"))
                .loader(category -> Optional.of(database.transaction(sql -> sql.list(
                        "SELECT * FROM banners WHERE category = ? ORDER BY sort_order, id",
                        Carousel::banner,
                        category))))
                .build(servers.redis());
    }

    /** Returns a category's banners in order, from the cache. */
    public List<Banner> list(String category) {
        return lists.get(Text.check("category", category)).orElseThrow();
    }

    /** Adds a banner. */
    public Banner add(Draft draft) throws SQLException {
        return change((sql, categories) -> {
            categories.add(draft.category());
            return draft.withId(sql.insert(
                    "INSERT INTO banners (category, title, sort_order) VALUES (?, ?, ?)",
                    draft.category(),
                    draft.title(),
                    draft.position()));
        });
    }

    /** Replaces a banner, if there is one with this id. Moving it refreshes both categories. */
    public Optional<Banner> update(long id, Draft draft) throws SQLException {
        return change((sql, categories) -> {
            List<Banner> locked = lock(sql, List.of(id));
            if (locked.isEmpty()) {
                return Optional.empty();
            }
            categories.addAll(List.of(locked.get(0).category(), draft.category()));
            sql.update(
                    "UPDATE banners SET category = ?, title = ?, sort_order = ? WHERE id = ?",
                    draft.category(),
                    draft.title(),
                    draft.position(),
                    id);
            return Optional.of(draft.withId(id));
        });
    }

    /** Deletes banners, and returns how many there were. */
    public int delete(Collection<Long> ids) throws SQLException {
        return change((sql, categories) -> {
            List<Banner> locked = lock(sql, ids);
            for (Banner banner : locked) {
                categories.add(banner.category());
                sql.update("DELETE FROM banners WHERE id = ?", banner.id());
            }
            return locked.size();
        });
    }

    /** Returns a page, counted from 1, of the banners whose title contains {@code text} in any case. Not cached. */
    public Page search(String text, long page, long size) throws SQLException {
        if (page < 1 || page > Integer.MAX_VALUE || size < 1 || size > MAX_PAGE_SIZE) {
            throw new IllegalArgumentException(
                    "page must be from 1 to " + Integer.MAX_VALUE + ", and size from 1 to " + MAX_PAGE_SIZE);
        }
        String part = text.isEmpty() ? text : Text.check("title", text);
        // POSITION, unlike LIKE, gives % and _ no meaning.
        String matches = " FROM banners WHERE POSITION(LOWER(?) IN LOWER(title)) > 0";
        long skipped = (page - 1) * size;
        return database.transaction(sql -> new Page(
                sql.list("SELECT *" + matches + " ORDER BY id LIMIT ? OFFSET ?", Carousel::banner, part, size, skipped),
                sql.number("SELECT COUNT(*)" + matches, part)));
    }

    /** Returns the cache, for its statistics. */
    public CacheAside<String, List<Banner>> cache() {
        return lists;
    }

    @Override
    public void close() {
        lists.close();
    }

    private <T> T change(Change<T> change) throws SQLException {
        AtomicReference<T> result = new AtomicReference<>();
        lists.update(List.of(), categories -> result.set(database.transaction(sql -> change.make(sql, categories))));
        return Objects.requireNonNull(result.get());
    }

    /** Locks the rows, so that no other editor moves them to a category that this change has not named. */
    private static List<Banner> lock(Sql sql, Collection<Long> ids) throws SQLException {
        Object array = ids.toArray(Long[]::new);
        return sql.list("SELECT * FROM banners WHERE id = ANY(?) ORDER BY id FOR UPDATE", Carousel::banner, array);
    }

    private static Banner banner(ResultSet row) throws SQLException {
        return new Banner(
                row.getLong("id"), row.getString("category"), row.getString("title"), row.getLong("sort_order"));
    }
}
