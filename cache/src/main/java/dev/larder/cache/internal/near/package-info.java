/** The near cache, and the server-side tracking that keeps it right. */
@NullMarked
package dev.larder.cache.internal.near;

import org.jspecify.annotations.NullMarked;
