/** All that the application can see of the agent. It is also compiled for Java 8. */
@NullMarked
package dev.weir.internal.agent.entry;

import org.jspecify.annotations.NullMarked;
