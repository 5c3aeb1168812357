/** Counts in this JVM. */
@NullMarked
package dev.weir.internal.store.memory;

import org.jspecify.annotations.NullMarked;
