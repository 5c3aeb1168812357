/** Counts in Redis. */
@NullMarked
package dev.weir.internal.store.redis;

import org.jspecify.annotations.NullMarked;
