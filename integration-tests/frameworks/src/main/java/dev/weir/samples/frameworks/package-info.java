/** An application with every way of handling exceptions that could hide a refusal. */
@NullMarked
package dev.weir.samples.frameworks;

import org.jspecify.annotations.NullMarked;
