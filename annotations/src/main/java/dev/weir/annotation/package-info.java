/** Limits on methods, enforced by the Weir agent. */
@NullMarked
package dev.weir.annotation;

import org.jspecify.annotations.NullMarked;
