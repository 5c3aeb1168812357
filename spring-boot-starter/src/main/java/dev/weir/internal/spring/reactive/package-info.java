/** Limits the requests of WebFlux. */
@NullMarked
package dev.weir.internal.spring.reactive;

import org.jspecify.annotations.NullMarked;
