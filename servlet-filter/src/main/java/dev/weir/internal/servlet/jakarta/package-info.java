/** Adapts the {@code jakarta.servlet} API. */
@NullMarked
package dev.weir.internal.servlet.jakarta;

import org.jspecify.annotations.NullMarked;
