/** Loopback ports and TLS sockets. */
@NullMarked
package dev.larder.testkit.internal.net;

import org.jspecify.annotations.NullMarked;
