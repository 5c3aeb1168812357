/** A Spring Boot application that is limited by the starter. */
@NullMarked
package dev.weir.samples.forecast;

import org.jspecify.annotations.NullMarked;
