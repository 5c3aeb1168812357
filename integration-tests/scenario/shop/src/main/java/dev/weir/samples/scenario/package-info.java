/** The part of the shop that knows nothing of servlets. */
@NullMarked
package dev.weir.samples.scenario;

import org.jspecify.annotations.NullMarked;
