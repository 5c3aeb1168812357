/** Enforces the limits on one request or call: the decision, its headers, the 429, and its end. */
@NullMarked
package dev.weir.internal.enforce;

import org.jspecify.annotations.NullMarked;
