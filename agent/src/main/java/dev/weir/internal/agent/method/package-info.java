/** Limits on methods: which have one, and what a call to one does. */
@NullMarked
package dev.weir.internal.agent.method;

import org.jspecify.annotations.NullMarked;
