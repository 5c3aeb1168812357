/** Annotated controllers. Start the jar with -javaagent:weir-agent.jar to enforce the limits. */
@NullMarked
package dev.weir.samples.boot;

import org.jspecify.annotations.NullMarked;
