/** Runs Larder beside its peers. */
@NullMarked
package dev.larder.benchmarks;

import org.jspecify.annotations.NullMarked;
