package dev.larder.examples.carousel;

import dev.larder.examples.support.Text;

/** What an editor sets of a {@link Banner}. */
public record Draft(String category, String title, long position) {

    public Draft {
        Text.check("category", category);
        Text.check("title", title);
    }

    Banner withId(long id) {
        return new Banner(id, category, title, position);
    }
}
