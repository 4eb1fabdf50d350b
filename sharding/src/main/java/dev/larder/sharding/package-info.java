/** Client-side sharding: where keys go, and how to move them. Adds {@code topology = sharded} to the client. */
@NullMarked
package dev.larder.sharding;

import org.jspecify.annotations.NullMarked;
