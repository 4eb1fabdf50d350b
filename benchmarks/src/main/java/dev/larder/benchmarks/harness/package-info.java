/** What a benchmark is made of, and how it is measured. */
@NullMarked
package dev.larder.benchmarks.harness;

import org.jspecify.annotations.NullMarked;
