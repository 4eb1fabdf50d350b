/** The products, in SQL. */
@NullMarked
package dev.larder.examples.catalogue;

import org.jspecify.annotations.NullMarked;
