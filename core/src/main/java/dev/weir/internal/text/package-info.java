/** Small grammars, and messages about mistakes in them. */
@NullMarked
package dev.weir.internal.text;

import org.jspecify.annotations.NullMarked;
