/** The way to Redis: batching, a breaker for each node, and clean-up after lost replies. */
@NullMarked
package dev.larder.cache.internal.link;

import org.jspecify.annotations.NullMarked;
