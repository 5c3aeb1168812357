/** Finds the busiest keys of a limit, in bounded memory. */
@NullMarked
package dev.weir.internal.engine.top;

import org.jspecify.annotations.NullMarked;
