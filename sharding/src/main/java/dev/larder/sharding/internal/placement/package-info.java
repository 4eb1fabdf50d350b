/** The strategies. Each is a storage format: what it answers for a key must never change. */
@NullMarked
package dev.larder.sharding.internal.placement;

import org.jspecify.annotations.NullMarked;
