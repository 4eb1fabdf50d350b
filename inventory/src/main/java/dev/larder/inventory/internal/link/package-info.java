/** Gets a script call to Redis and its answer back, through lost replies and failovers. */
@NullMarked
package dev.larder.inventory.internal.link;

import org.jspecify.annotations.NullMarked;
