/** Puts the parts together. */
@NullMarked
package dev.weir.internal.runtime;

import org.jspecify.annotations.NullMarked;
