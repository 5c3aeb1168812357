/** The filter for containers of the {@code jakarta.servlet} API. */
@NullMarked
package dev.weir.servlet;

import org.jspecify.annotations.NullMarked;
