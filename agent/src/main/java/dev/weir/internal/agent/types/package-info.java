/** Reads class files without loading them. */
@NullMarked
package dev.weir.internal.agent.types;

import org.jspecify.annotations.NullMarked;
