/** One main class for each example, and a launcher that runs them by name. */
@NullMarked
package dev.larder.examples;

import org.jspecify.annotations.NullMarked;
