/** The stored layout, and the scripts that keep it. */
@NullMarked
package dev.larder.inventory.internal.store;

import org.jspecify.annotations.NullMarked;
