/** Weir's metrics in Micrometer, which the application must bring. */
@NullMarked
package dev.weir.micrometer;

import org.jspecify.annotations.NullMarked;
