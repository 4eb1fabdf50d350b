/** The sharded topology and its settings. */
@NullMarked
package dev.larder.sharding.internal.topology;

import org.jspecify.annotations.NullMarked;
