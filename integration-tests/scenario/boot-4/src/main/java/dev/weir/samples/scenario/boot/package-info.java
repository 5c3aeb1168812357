/** The shop in Spring Boot, 3 and 4 alike. */
@NullMarked
package dev.weir.samples.scenario.boot;

import org.jspecify.annotations.NullMarked;
