/** Sockets, their deadlines and their pool. */
@NullMarked
package dev.larder.core.internal.wire;

import org.jspecify.annotations.NullMarked;
