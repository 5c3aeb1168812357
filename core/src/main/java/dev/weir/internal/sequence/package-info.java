/** Unique ids, in memory and in Redis. */
@NullMarked
package dev.weir.internal.sequence;

import org.jspecify.annotations.NullMarked;
