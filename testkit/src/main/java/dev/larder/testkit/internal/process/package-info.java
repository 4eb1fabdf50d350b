/** Finds programs, runs them, and makes sure that none outlives this JVM. */
@NullMarked
package dev.larder.testkit.internal.process;

import org.jspecify.annotations.NullMarked;
