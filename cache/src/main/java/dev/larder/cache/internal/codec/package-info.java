/** The built-in codecs. */
@NullMarked
package dev.larder.cache.internal.codec;

import org.jspecify.annotations.NullMarked;
