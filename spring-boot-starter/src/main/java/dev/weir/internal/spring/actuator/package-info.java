/** Shows Weir in the Actuator. */
@NullMarked
package dev.weir.internal.spring.actuator;

import org.jspecify.annotations.NullMarked;
