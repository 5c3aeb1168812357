/** Looks up and resets a key for an operator. */
@NullMarked
package dev.weir.internal.inspect;

import org.jspecify.annotations.NullMarked;
