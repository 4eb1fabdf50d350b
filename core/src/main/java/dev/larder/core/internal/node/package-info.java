/** Delivers one attempt to one server, on a pooled or the shared connection. */
@NullMarked
package dev.larder.core.internal.node;

import org.jspecify.annotations.NullMarked;
