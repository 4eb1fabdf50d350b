/** Real Redis servers on loopback, and faults to put between them and a client. For Linux and macOS. */
@NullMarked
package dev.larder.testkit;

import org.jspecify.annotations.NullMarked;
