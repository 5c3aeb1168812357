/** A request and its response, free of any servlet API. */
@NullMarked
package dev.weir.internal.request;

import org.jspecify.annotations.NullMarked;
