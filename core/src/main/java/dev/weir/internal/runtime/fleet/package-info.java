/**
 * What the servers that share a Redis know of each other, and the changes that operators make to
 * all of them.
 */
@NullMarked
package dev.weir.internal.runtime.fleet;

import org.jspecify.annotations.NullMarked;
