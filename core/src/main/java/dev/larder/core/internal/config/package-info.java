/** Turns text into checked settings. */
@NullMarked
package dev.larder.core.internal.config;

import org.jspecify.annotations.NullMarked;
