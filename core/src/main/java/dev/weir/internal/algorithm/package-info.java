/** The arithmetic of limits. Each algorithm has a twin in Lua. */
@NullMarked
package dev.weir.internal.algorithm;

import org.jspecify.annotations.NullMarked;
