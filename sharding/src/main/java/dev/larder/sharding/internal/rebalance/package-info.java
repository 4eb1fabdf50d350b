/** Moving keys from one layout to another. */
@NullMarked
package dev.larder.sharding.internal.rebalance;

import org.jspecify.annotations.NullMarked;
