/** Makes decisions, whether or not Redis answers. */
@NullMarked
package dev.weir.internal.engine;

import org.jspecify.annotations.NullMarked;
