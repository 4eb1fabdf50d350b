/** What Larder's other modules need from core. Applications do not use it, and it may change in any release. */
@NullMarked
package dev.larder.core.spi;

import org.jspecify.annotations.NullMarked;
