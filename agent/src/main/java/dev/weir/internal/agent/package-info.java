/** Starts the agent, inside its private class loader. */
@NullMarked
package dev.weir.internal.agent;

import org.jspecify.annotations.NullMarked;
