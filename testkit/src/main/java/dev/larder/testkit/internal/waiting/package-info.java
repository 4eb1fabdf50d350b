/** Bounded waits. */
@NullMarked
package dev.larder.testkit.internal.waiting;

import org.jspecify.annotations.NullMarked;
