/** Limits the methods of beans through proxies, and those that the agent hands over. */
@NullMarked
package dev.weir.internal.spring.method;

import org.jspecify.annotations.NullMarked;
