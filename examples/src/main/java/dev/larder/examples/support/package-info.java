/** What the examples share: their settings, servers, database and report. */
@NullMarked
package dev.larder.examples.support;

import org.jspecify.annotations.NullMarked;
