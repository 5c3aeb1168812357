/** Finds out how much this server can carry, and which requests to turn away beyond that. */
@NullMarked
package dev.weir.internal.enforce.overload;

import org.jspecify.annotations.NullMarked;
