/** Finite quantities, in memory and in Redis. */
@NullMarked
package dev.weir.internal.stock;

import org.jspecify.annotations.NullMarked;
