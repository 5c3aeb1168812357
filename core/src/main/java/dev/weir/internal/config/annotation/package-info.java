/** Finds the limits of a method in its annotations, for every adapter that limits methods. */
@NullMarked
package dev.weir.internal.config.annotation;

import org.jspecify.annotations.NullMarked;
