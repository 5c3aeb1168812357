/** Turns what a request or a call owes into one decision, and settles it after the work. */
@NullMarked
package dev.weir.internal.admission;

import org.jspecify.annotations.NullMarked;
