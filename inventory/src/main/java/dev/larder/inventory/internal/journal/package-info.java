/** Reading the journal. */
@NullMarked
package dev.larder.inventory.internal.journal;

import org.jspecify.annotations.NullMarked;
