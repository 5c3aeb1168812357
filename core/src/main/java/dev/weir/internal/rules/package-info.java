/** Which limits apply, to which key, at what cost. */
@NullMarked
package dev.weir.internal.rules;

import org.jspecify.annotations.NullMarked;
