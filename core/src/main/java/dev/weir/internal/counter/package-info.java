/** Totals that only add up, in memory and in Redis. */
@NullMarked
package dev.weir.internal.counter;

import org.jspecify.annotations.NullMarked;
