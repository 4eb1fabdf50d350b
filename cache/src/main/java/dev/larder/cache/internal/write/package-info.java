/** Invalidations, updates, and the replay of those that could not be sent. */
@NullMarked
package dev.larder.cache.internal.write;

import org.jspecify.annotations.NullMarked;
