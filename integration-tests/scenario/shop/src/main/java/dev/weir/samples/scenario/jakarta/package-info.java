/** The shop on the {@code jakarta.servlet} API. */
@NullMarked
package dev.weir.samples.scenario.jakarta;

import org.jspecify.annotations.NullMarked;
