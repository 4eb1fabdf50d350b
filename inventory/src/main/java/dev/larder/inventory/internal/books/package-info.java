/** Work on the whole of the books: scanning, auditing and reconciling. */
@NullMarked
package dev.larder.inventory.internal.books;

import org.jspecify.annotations.NullMarked;
