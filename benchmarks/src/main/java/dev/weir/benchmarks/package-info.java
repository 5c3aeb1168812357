/** Benchmarks that the agent instruments. It leaves {@code dev.weir.internal} alone. */
@NullMarked
package dev.weir.benchmarks;

import org.jspecify.annotations.NullMarked;
