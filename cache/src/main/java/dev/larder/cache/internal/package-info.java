/** Puts a cache together from its parts. */
@NullMarked
package dev.larder.cache.internal;

import org.jspecify.annotations.NullMarked;
