/** Throttles HTTP requests, for the filters and the agent alike. */
@NullMarked
package dev.weir.internal.http;

import org.jspecify.annotations.NullMarked;
