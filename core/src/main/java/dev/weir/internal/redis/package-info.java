/** Counts in Redis. */
@NullMarked
package dev.weir.internal.redis;

import org.jspecify.annotations.NullMarked;
