/** Permits that an instance takes from Redis in blocks, and hands out from memory. */
@NullMarked
package dev.weir.internal.engine.lease;

import org.jspecify.annotations.NullMarked;
