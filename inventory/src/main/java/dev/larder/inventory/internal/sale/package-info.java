/** The operations of an inventory. */
@NullMarked
package dev.larder.inventory.internal.sale;

import org.jspecify.annotations.NullMarked;
