/** The shop in Undertow. */
@NullMarked
package dev.weir.samples.scenario.undertow;

import org.jspecify.annotations.NullMarked;
