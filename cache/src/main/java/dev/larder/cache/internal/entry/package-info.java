/** What a cache keeps in Redis: keys, the entry format, and the scripts that change entries. */
@NullMarked
package dev.larder.cache.internal.entry;

import org.jspecify.annotations.NullMarked;
