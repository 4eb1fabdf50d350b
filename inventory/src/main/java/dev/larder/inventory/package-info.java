/** Stock that is not sold twice. Start at {@link dev.larder.inventory.Inventory}. */
@NullMarked
package dev.larder.inventory;

import org.jspecify.annotations.NullMarked;
