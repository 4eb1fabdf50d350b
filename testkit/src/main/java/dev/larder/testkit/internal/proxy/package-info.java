/** The event loop behind the fault proxy. */
@NullMarked
package dev.larder.testkit.internal.proxy;

import org.jspecify.annotations.NullMarked;
