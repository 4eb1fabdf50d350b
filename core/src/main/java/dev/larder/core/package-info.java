/** One Redis client for every topology. Start at {@link dev.larder.core.Redis}. */
@NullMarked
package dev.larder.core;

import org.jspecify.annotations.NullMarked;
