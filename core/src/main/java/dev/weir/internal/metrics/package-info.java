/** Counts what Weir does, for whoever watches. */
@NullMarked
package dev.weir.internal.metrics;

import org.jspecify.annotations.NullMarked;
