/** The filter for {@code javax.servlet} containers. The build derives it from the jakarta one. */
@NullMarked
package dev.weir.servlet.javax;

import org.jspecify.annotations.NullMarked;
