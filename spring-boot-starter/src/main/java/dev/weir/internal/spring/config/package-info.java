/** Starts the Weir from the application's properties and beans. */
@NullMarked
package dev.weir.internal.spring.config;

import org.jspecify.annotations.NullMarked;
