/** The record that each shard keeps of the layout, and the check of it. */
@NullMarked
package dev.larder.sharding.internal.layout;

import org.jspecify.annotations.NullMarked;
