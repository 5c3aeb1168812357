/** Weir beside its peers: the same callers, the same Redis, in turns. */
@NullMarked
package dev.weir.internal.bench;

import org.jspecify.annotations.NullMarked;
