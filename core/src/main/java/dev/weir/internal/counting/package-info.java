/** Stocks, counters and sequences, in memory and in Redis. */
@NullMarked
package dev.weir.internal.counting;

import org.jspecify.annotations.NullMarked;
