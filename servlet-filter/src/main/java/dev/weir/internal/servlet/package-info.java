/** What the filters have in common, whichever servlet API they are for. */
@NullMarked
package dev.weir.internal.servlet;

import org.jspecify.annotations.NullMarked;
