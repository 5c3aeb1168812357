/** Puts advice around methods as their classes load. */
@NullMarked
package dev.weir.internal.agent.weave;

import org.jspecify.annotations.NullMarked;
