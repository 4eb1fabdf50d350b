/** Finds the owner of a key on one server, under Sentinel and on Cluster. */
@NullMarked
package dev.larder.core.internal.topology;

import org.jspecify.annotations.NullMarked;
