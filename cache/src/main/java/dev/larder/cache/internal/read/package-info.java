/** Hits, misses, leases and loads. */
@NullMarked
package dev.larder.cache.internal.read;

import org.jspecify.annotations.NullMarked;
