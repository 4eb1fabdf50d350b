/** The work that is measured, as Larder and each peer do it. */
@NullMarked
package dev.larder.benchmarks.rows;

import org.jspecify.annotations.NullMarked;
