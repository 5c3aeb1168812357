/**
 * Makes one decision in time: from memory, from Redis, or by the outage policy. It also keeps the
 * metrics.
 */
@NullMarked
package dev.weir.internal.engine;

import org.jspecify.annotations.NullMarked;
