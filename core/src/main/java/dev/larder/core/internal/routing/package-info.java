/** Decides where commands go, and whether to try again. */
@NullMarked
package dev.larder.core.internal.routing;

import org.jspecify.annotations.NullMarked;
