/** Limits on servlet requests, and the way from a refused method to a 429. */
@NullMarked
package dev.weir.internal.agent.http;

import org.jspecify.annotations.NullMarked;
