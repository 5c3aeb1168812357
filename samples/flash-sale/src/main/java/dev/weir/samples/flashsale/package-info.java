/** A flash sale that any number of instances can serve. */
@NullMarked
package dev.weir.samples.flashsale;

import org.jspecify.annotations.NullMarked;
