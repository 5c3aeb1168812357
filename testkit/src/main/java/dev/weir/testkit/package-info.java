/** Real processes for tests and benchmarks, all on loopback. */
@NullMarked
package dev.weir.testkit;

import org.jspecify.annotations.NullMarked;
