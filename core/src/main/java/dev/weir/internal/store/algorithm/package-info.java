/** The arithmetic of limits. Each algorithm has a twin in Lua. */
@NullMarked
package dev.weir.internal.store.algorithm;

import org.jspecify.annotations.NullMarked;
