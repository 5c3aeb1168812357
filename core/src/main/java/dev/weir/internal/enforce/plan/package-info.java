/** Asks the application for each customer's plan, and keeps the answers. */
@NullMarked
package dev.weir.internal.enforce.plan;

import org.jspecify.annotations.NullMarked;
