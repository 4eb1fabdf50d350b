/** A command-line front for the rebalancer. */
@NullMarked
package dev.larder.examples.rebalance;

import org.jspecify.annotations.NullMarked;
