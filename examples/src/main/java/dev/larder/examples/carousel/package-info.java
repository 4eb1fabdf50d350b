/** Home-page banners: SQL behind, one cached list for each category in front. */
@NullMarked
package dev.larder.examples.carousel;

import org.jspecify.annotations.NullMarked;
