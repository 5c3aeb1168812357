/** The shop in Jetty. */
@NullMarked
package dev.weir.samples.scenario.jetty;

import org.jspecify.annotations.NullMarked;
