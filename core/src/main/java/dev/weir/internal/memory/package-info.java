/** Counts in this JVM. */
@NullMarked
package dev.weir.internal.memory;

import org.jspecify.annotations.NullMarked;
