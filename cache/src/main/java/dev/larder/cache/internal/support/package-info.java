/** Settings, counters, logging and background work, which every other part uses. */
@NullMarked
package dev.larder.cache.internal.support;

import org.jspecify.annotations.NullMarked;
