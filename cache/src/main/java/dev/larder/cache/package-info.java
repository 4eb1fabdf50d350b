/** Cache-aside that does not serve stale data. Start at {@link dev.larder.cache.CacheAside}. */
@NullMarked
package dev.larder.cache;

import org.jspecify.annotations.NullMarked;
